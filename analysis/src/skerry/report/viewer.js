"use strict";
{
  const [play, time, moment, colour, picture, key, source] =
    ["play", "time", "moment", "colour", "picture", "key", "frames"]
      .map((id) => document.getElementById(id));
  const { frames, keys } = JSON.parse(source.textContent);
  let timer = null;

  const show = () => {
    const frame = frames[time.valueAsNumber];
    picture.src = frame.pictures[colour.selectedIndex];
    moment.textContent = frame.text;
    key.replaceChildren(...keys[colour.selectedIndex].map(([name, fill]) => {
      const entry = document.createElement("span");
      const swatch = document.createElement("i");
      swatch.style.background = fill;
      entry.append(swatch, name);
      return entry;
    }));
  };

  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };

  const advance = () => {
    time.value = (time.valueAsNumber + 1) % frames.length;
    show();
    if (time.valueAsNumber === frames.length - 1) {
      pause();
    }
  };

  play.addEventListener("click", () => {
    if (timer === null) {
      timer = setInterval(advance, 200);
      play.textContent = "Pause";
    } else {
      pause();
    }
  });
  time.addEventListener("input", () => {
    pause();
    show();
  });
  colour.addEventListener("change", show);
  time.value = frames.length - 1;
  show();
}

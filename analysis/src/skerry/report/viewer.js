// The slider over a run's snapshots.
{
  /** @type {any[]} */
  const [play, time, moment, colour, picture, key, source] = [
    "play",
    "time",
    "moment",
    "colour",
    "picture",
    "key",
    "frames",
  ].map((id) => document.getElementById(id));
  /** @type {{frames: {text: string, pictures: string[]}[], keys: [string, string][][]}} */
  const { frames, keys } = JSON.parse(source.textContent);
  let timer = 0;

  const show = () => {
    const frame = frames[time.valueAsNumber];
    picture.src = frame.pictures[colour.selectedIndex];
    moment.textContent = frame.text;
    key.replaceChildren(
      ...keys[colour.selectedIndex].map(([name, fill]) => {
        const entry = document.createElement("span");
        const swatch = document.createElement("i");
        swatch.style.background = fill;
        entry.append(swatch, name);
        return entry;
      }),
    );
  };

  const pause = () => {
    clearInterval(timer);
    timer = 0;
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
    if (timer === 0) {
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

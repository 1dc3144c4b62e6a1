// A notebook and the report have no server from which to import. They carry the modules as text.

/**
 * Imports the last of these modules, each of which comes after all that it imports.
 * @param {Record<string, string>} sources by file name
 */
export function link(sources) {
  const urls = new Map();
  let url = "";
  for (const [name, source] of Object.entries(sources)) {
    const text = source.replace(
      / from "\.\/(\w+\.js)";/g,
      (_, file) => ` from "${urls.get(file)}";`,
    );
    url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    urls.set(name, url);
  }
  return import(url);
}

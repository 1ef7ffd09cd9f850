// What a bot left behind: its traceback, whose lines lead into the editor, and what it printed.

/** The number of the line of `version` that this line of a traceback points to, or null. */
function ownLine(text, version) {
  const [, file, number] = text.match(/^[ |]*File "(.*)", line (\d+)(?:, in .*)?$/) ?? [];
  return file === version.file.replace(/\.py$/i, ".py") ? Number(number) : null;
}

const innermostLine = (traceback, version) => (traceback ?? "").split("\n").map((text) => ownLine(text, version)).findLast(Boolean);

function markFault(traceback, version) {
  const number = innermostLine(traceback, version);
  editor.mark(number && version.file === draft.file ? lineAfterEdits(version.source, editor.text, number) : null);
}

function lineButton(label, number, version) {
  const onclick = () => {
    if (version.file !== draft.file) return complain(`That line is in ${cut(version.file, 60)}, which is not the file in the editor.`);
    const now = lineAfterEdits(version.source, editor.text, number);
    editor.goTo(now ?? number);
    editor.mark(now);
  };
  return element("button", { className: "line", onclick }, label);
}

/** With the bot's `version`, each frame of its own is a link. */
function logView(text, version) {
  const linked = (line) => {
    const number = version && ownLine(line, version);
    const margin = line.search(/File "/);
    return number ? [line.slice(0, margin), lineButton(line.slice(margin), number, version), "\n"] : [`${line}\n`];
  };
  const log = element("pre", { className: "log", tabIndex: 0 }, ...text.trimEnd().split("\n").flatMap(linked));
  // Its last lines are nearest to the error.
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  return log;
}

/** A sentence on what went wrong, with the way to its line, and the traceback. */
function faultView(detail, traceback, version) {
  const number = version && innermostLine(traceback, version);
  const sentence = element("p", {}, detail.replace(/\.?$/, ". "), number ? lineButton(`Go to line ${number}`, number, version) : "");
  return traceback ? [sentence, logView(traceback, version)] : [sentence];
}

const outputView = (name, output) => (output ? [element("p", { className: "quiet" }, `${name} printed:`), logView(output)] : []);

/** Shows the prints and tracebacks of a finished game. `version` is that of the visitor's bot, if one played. */
function endingView({ names, ending: { reason, detail, outputs, tracebacks } }, version) {
  const side = tracebacks?.[MINE] ? MINE : RIVAL;
  const isOnTheBoard = reason === "named_one" || reason === "forced_one";
  const fault = isOnTheBoard ? [] : faultView(detail, tracebacks?.[side], side === MINE ? version : null);
  return [...fault, ...names.flatMap((name, side) => outputView(name, outputs?.[side]))];
}

function commandsView({ reproduce, move_command }) {
  const row = (label, command) => {
    const code = element("code", {}, command);
    const copy = () => {
      getSelection().selectAllChildren(code);
      navigator.clipboard.writeText(command).catch(() => complain("The browser would not copy it. It is selected: press Ctrl+C."));
    };
    const button = element("button", { onclick: copy }, "Copy");
    return command ? [element("p", { className: "quiet" }, label), element("div", { className: "command toolbar" }, code, button)] : [];
  };
  if (!reproduce) return [];
  const game = row("The same game, from your file's folder. Download any edits first.", reproduce);
  const move = row("Only that turn. Add --debug or --profile to look into it.", move_command);
  return [element("details", { className: "commands" }, element("summary", {}, "On the command line"), ...game, ...move)];
}

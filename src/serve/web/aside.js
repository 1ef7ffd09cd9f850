// All tabs keep their drafts in one lasting slot. Edits that another tab left there are set
// aside before this one writes over them, and offered back.

const MOST_SET_ASIDE = 5;
/** What this tab last knew the slot to hold, or to be a copy of. */
let knownDraft = storedText(OWN_STORE, "draft") ?? storedText(LASTING_STORE, "draft");

/** The latest comes first. */
const setAside = () => withStore(LASTING_STORE, () => JSON.parse(storedText(LASTING_STORE, "set aside")).filter(({ source }) => typeof source === "string")) ?? [];
const keepAside = (drafts) => withStore(LASTING_STORE, (it) => it.setItem("sylver-judge set aside", JSON.stringify(drafts.slice(0, MOST_SET_ASIDE))));
const allBut = ({ source }) => setAside().filter((other) => other.source !== source);
const forgetSetAside = (taken) => keepAside(allBut(taken));

function setAsideOthersEdits() {
  const text = storedText(LASTING_STORE, "draft");
  const others = text === knownDraft ? null : withStore(LASTING_STORE, () => JSON.parse(text));
  if (others && others.source !== others.onDisk) keepAside([others, ...allBut(others)]);
  knownDraft = JSON.stringify(storedDraft());
}

function drawSetAside() {
  const [latest] = allBut({ source: editor.text });
  const textContent = latest && `Open the edits to ${cut(String(latest.file), 40)} from another tab`;
  Object.assign(byId("set-aside"), { hidden: !latest, textContent, onclick: () => replaceDraft(latest) });
}

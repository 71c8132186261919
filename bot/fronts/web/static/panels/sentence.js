// The tools for one reworded sentence: synonyms for any word, Undo, Retry, other wordings, and the user's own.

import { html, useDesk, useEffect, useProblem, useState } from "../core/view.js";
import { takes } from "../parts/fields.js";
import { Hint } from "../parts/message.js";
import { Choices, EditBox, Tools } from "../parts/wordings.js";
import { changes, undone, withWord, wordsOf } from "../text/diff.js";

export function SentenceTools({ job, sentence, part, wordAt, onWord, onClose }) {
  const { spec } = useDesk();
  const { command, body, reply } = job.result;
  const { number, old, alternatives = [], links = [] } = sentence;
  const [remark, setRemark] = useState("");
  const others = [...new Set([...part.others, ...alternatives])].filter((words) => words !== part.now && words !== old);
  const isRetrying = job.isRunning(`retry ${number}`);

  function choose(words) {
    part.choose(words);
    onClose();
  }

  /** The new wording takes over only if the user has chosen none meanwhile. */
  async function retry() {
    if (isRetrying) return;
    setRemark("");
    const tries = (job.notes.tries?.[number] ?? 0) + 1;
    const asked = { ...body, ...reply.replay, undo: undefined, wording: undefined, retry: Array(tries).fill(number) };
    const again = (await job.ask(`retry ${number}`, command, asked))?.sentences[number - 1].new;
    if (again === undefined) return;
    job.note((notes) => ({ tries: { ...notes.tries, [number]: tries } }));
    if (again === part.now || again === old) return setRemark("I found no other wording this time.");
    part.chooseUnlessChanged(again);
    onWord(-1);
  }

  if (part.draft !== undefined) {
    return html`<${Tools} key="edit" label="Edit this sentence" onClose=${onClose}><${EditBox} part=${part} links=${links} onDone=${onClose} /><//>`;
  }
  return html`
    <${Tools} label="This sentence" onClose=${onClose}>
      ${
        spec("synonyms") &&
        command !== "translate" &&
        html`
        <${Synonyms} old=${old} text=${part.now} links=${links} wordAt=${wordAt} onWord=${onWord} onChoose=${choose} />`
      }
      ${part.now !== old && html`<p class="hint was">Was: ${old}</p>`}
      <div class="actions">
        ${part.now !== old && html`<button onClick=${() => choose(old)}>Undo</button>`}
        ${takes(spec(command), "retry") && html`<button aria-disabled=${isRetrying} onClick=${retry}>Retry</button>`}
        <button onClick=${() => part.setDraft(part.now)}>Edit</button>
      </div>
      <${Hint} text=${remark} />
      <${Choices} label="Other wordings" wordings=${others} onChoose=${choose} />
    <//>`;
}

function Synonyms({ old, text, links, wordAt, onWord, onChoose }) {
  const { api } = useDesk();
  const [found, setFound] = useState(null);
  const [problem, setProblem] = useProblem();
  const keepsLinks = (wording) => links.every((link) => wording.includes(link));
  const words = wordsOf(text).filter(({ word, at }) => keepsLinks(`${text.slice(0, at)}\0${text.slice(at + word.length)}`));
  const word = words.find(({ at }) => at === wordAt)?.word ?? "";
  const end = wordAt + word.length;
  useEffect(() => {
    setFound(null);
    setProblem(null);
    if (!word) return undefined;
    const asking = new AbortController();
    const [from, to] = [wordAt, end].map((at) => Array.from(text.slice(0, at)).length); // In code points.
    api.run("synonyms", { text, start: from, end: to }, { history: false, signal: asking.signal }).then(
      (reply) => setFound({ key: `${wordAt} ${text}`, words: reply.words }),
      (error) => asking.signal.aborted || setProblem(error),
    );
    return () => asking.abort();
  }, [text, wordAt]);

  // Words that replace far fewer may have come from elsewhere in the sentence, so only its Undo is safe.
  const change = word && changes(old, text).find(({ new: fresh, newAt }) => newAt <= wordAt && wordAt < newAt + fresh.length);
  const canUndo = change && wordsOf(change.new).length <= wordsOf(change.old).length + 1;
  const synonyms = found?.key === `${wordAt} ${text}` ? found.words.filter((each) => each.word !== change?.old) : null;
  return html`
    <div class="pills" role="group" aria-label="Synonyms">
      <select aria-label="Word to replace" value=${word ? wordAt : -1} onChange=${({ target }) => onWord(Number(target.value))}>
        <option value="-1">Synonyms for…</option>
        ${words.map((each) => html`<option value=${each.at}>${each.word}</option>`)}
      </select>
      ${canUndo && html`<button onClick=${() => onChoose(undone(text, change))}>↶ ${change.old.trim() || "Remove"}</button>`}
      ${synonyms?.map((each) => html`<button key=${each.word} onClick=${() => onChoose(withWord(text, wordAt, end, each))}>${each.word}</button>`)}
      <span class="hint" role="status">${problem || (word && (synonyms ? !synonyms.length && "I know no other word there." : "Looking…"))}</span>
    </div>`;
}

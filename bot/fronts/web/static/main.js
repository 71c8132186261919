// Draws the way in, or the desk of whoever is signed in.

import { signIn, watchSession } from "./core/session.js";
import { miniApp } from "./core/telegram.js";
import { html, render } from "./core/view.js";
import { Desk, Masthead } from "./desk.js";
import { Problem } from "./parts/message.js";

function SignIn() {
  function submit(event) {
    event.preventDefault();
    signIn(event.target.elements.key.value.trim().split("#key=").pop());
    event.target.reset();
  }
  return html`
    <form class="card" onSubmit=${submit}>
      <h2>Sign in</h2>
      <p>Open a sign-in link. On the server, this makes one for a key that you already have:</p>
      <pre>frostline keys link NAME</pre>
      <p>And this makes a new key, which starts empty:</p>
      <pre>frostline keys create NAME --link</pre>
      <div class="controls">
        <label class="field wide">Or paste a link or key<input name="key" type="password" autocomplete="off" required /></label>
        <button class="primary">Sign in</button>
      </div>
    </form>`;
}

function Page({ session, problem, notice, signedOut }) {
  if (session) return html`<${Desk} key=${session.id} session=${session} problem=${problem} notice=${notice} />`;
  const retry = html`<div class="actions"><button onClick=${() => location.reload()}>Try again</button></div>`;
  return html`
    <${Masthead} />
    <main>
      <${Problem} text=${problem} />
      ${signedOut ? !miniApp && html`<${SignIn} />` : problem && retry}
    </main>`;
}

watchSession((state) => render(html`<${Page} ...${state} />`, document.getElementById("page")));

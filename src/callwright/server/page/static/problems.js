// Every error in the reader's language, with what to do about it on this page. The server's
// problems.py gives the codes; the messages that come with them are for programmers.

import { sentences, t } from "./words.js";

const WORDS = {
  // Between the browser and the server.
  unreachable: () => t("The server cannot be reached. Check the connection and try again."),
  gateway: () => t("The server cannot be reached. It may be restarting; try again shortly."),
  unauthorized: () => t("The server did not accept the access token. Sign in and try again."),
  signed_out: () => t("You are not signed in. Sign in to the application, then try again."),
  other_user: () => t("Another user has signed in since this tab was opened."),
  forbidden: () =>
    t("The server refuses requests from this address. Ask whoever runs it to allow the address."),
  too_large: () => t("This is more than the server takes at once. Send fewer or smaller files."),
  bad_request: () => t("The server did not understand the request. Reload the page and try again."),
  odd_answer: ({ status }) =>
    t(
      "The server answered {}. Reload the page; if it happens again, tell whoever runs it.",
      status,
    ),

  // The browser.
  clipboard: () => t("The browser did not allow copying. Select the text and copy it yourself."),
  page: () => t("Something went wrong on this page. Reload it and try again."),

  // The server.
  full: () => t("The server is too busy to take more work. Try again shortly."),
  closing: () => t("The server is shutting down. Try again when it is back."),
  setup: () => t("The agent is not set up properly. Ask whoever runs the server to fix it."),
  journal: () => t("The server cannot read or write its records. Try again later."),
  unexpected: () => t("The server could not do this. Reload the page and try again."),
  no_agent: ({ name }) =>
    t("The agent “{}” is not served here. Reload the page and choose another in a new chat.", name),

  // Runs and conversations.
  gone: () => t("This cannot be found, and may have been deleted. Choose another from the list."),
  busy: () => t("Another process is working on this run. Wait for it to end, or stop the run."),
  superseded: () => t("Another process took this run over. Reload the page to see how it stands."),
  changed_code: () =>
    t(
      "The agent has changed since this run began, so the run cannot go on. Stop it if it is waiting, and send a new message.",
    ),
  run_failed: () => t("The run failed because of an error on the server. Try again."),
  turn_open: () => t("The last turn has not ended. Wait for it or stop it, then send this."),
  sent_before: () =>
    t("An earlier form of this message was already sent. Send this only if you want both."),
  went_on: () => t("The conversation has gone on since. Send a new message instead."),
  withdrawn: () => t("The message was stopped before it was sent."),
  passage_gone: () => t("The turn that found this passage has been deleted. Ask again."),
  held_answer: () =>
    t("This holds an answer that has not passed a check. Ask whoever runs the server for it."),

  // Decisions that the call does not take.
  not_allowed: () => t("You may not decide this call. It is still waiting for an approver."),
  needs_answer: () => t("This is a question. Give an answer, or decline to."),

  // Calls that no longer wait.
  already_decided: ({ verdict }) =>
    ({
      approve: t("Your decision came too late: the call had already been approved."),
      deny: t("Your decision came too late: the call had already been denied."),
      result: t("Your decision came too late: someone had already given its result."),
    })[verdict],
  call_closed: () => t("Your decision came too late: the run had ended without this call."),
  call_gone: () => t("This call is no longer waiting. Reload the page."),

  // Files.
  file_empty: ({ name }) => t("{} is empty. Remove it, or save it and attach it again.", name),
  file_format: ({ name, kind }) =>
    t("{} is in a format that cannot be read. Save it as {} and attach that.", name, kind),
  file_encrypted: ({ name }) => t("{} is encrypted. Attach a copy without a password.", name),
  file_locked_or_old: ({ name, kind }) =>
    t("{} has a password or an old Office format. Save it as {} without a password.", name, kind),
  file_damaged: ({ name }) =>
    t("{} is damaged, or is not what its name says. Download or export it again.", name),
  file_not_text: ({ name }) =>
    t(
      "{} is not text, or is damaged. Save it as UTF-8 (in Excel, “CSV UTF-8”), or as PDF, .docx, .xlsx or .pptx.",
      name,
    ),
  file_too_large: ({ name }) => t("{} is too large to read. Split it into smaller files.", name),
  file_too_many_pages: ({ name, limit }) =>
    t("{} has over {} pages. Split it into smaller files.", name, limit),
  file_too_many_scans: ({ name, limit }) =>
    t("{} has over {} scanned pages. Split it into smaller files.", name, limit),
  picture_too_large: ({ name }) =>
    t("The picture {} is too large or too long. Scale it down, or cut it into parts.", name),
  file_needs_ocr: ({ name }) =>
    t("{} is a scan or a picture, and this server has no OCR. Attach a copy with real text.", name),
  file_no_reader: ({ name }) =>
    t("This server is not set up to read files like {}. Paste its text instead.", name),
  file_unavailable: ({ name }) => t("The server cannot get {}. Tell whoever runs it.", name),
  file_gone: ({ name }) =>
    t("{} has been changed, moved or deleted since it was made. Ask for it again.", name),
  file_withheld: ({ name }) =>
    t("{} holds the server's own records, and cannot be downloaded.", name),

  // The model.
  model_no_key: () => t("No key is set for the model. Ask whoever runs the server to set one."),
  model_key: () => t("The model service refused the key. Ask whoever runs the server to check it."),
  model_credit: () =>
    t("The model account has no credit or quota left. Ask whoever runs the server to add some."),
  model_moderation: () =>
    t("The model service's content filter refused this. Reword the message, or change its files."),
  model_refused: () => t("The model service refused the request. Change the message or its files."),
  model_address: () =>
    t("The model is not available at its address. Ask whoever runs the server to check that."),
  model_no_media: ({ name }) =>
    t("The model cannot read files like {}. Leave it out, or describe it in words.", name),
  model_too_long: () =>
    t("This is too long for the model. Send less text or fewer files, or start a new chat."),
  model_bad_reply: () => t("The model's reply could not be used. Try again, or ask for less."),
  model_busy: () => t("The model service has too many requests. Try again shortly."),
  model_down: () => t("The model service failed, or its reply broke off. Try again shortly."),

  // A request that the run makes again by itself.
  retry_busy: ({ model }) => t("{} has too many requests, so it is asked again.", model),
  retry_down: ({ model }) => t("{} gave no complete reply, so it is asked again.", model),
  retry_again: ({ model }) => t("{} is asked for another reply.", model),
  retry_adapted: ({ model }) => t("{} did not take the request, so it is sent another way.", model),
  retry_shorter: ({ model }) => t("The conversation is too long for {}, and is condensed.", model),
  retry_next_model: ({ model }) => t("{} failed, so the next model is asked.", model),
  retry_time_up: ({ model }) => t("The run's time was up before {} had answered.", model),
};

// For an answer that has no code of ours: the server's gate gave it, or a proxy.
const BY_STATUS = {
  401: "unauthorized",
  403: "forbidden",
  413: "too_large",
  429: "full",
  502: "gateway",
  503: "gateway",
  504: "gateway",
};

const CAUSES = {
  log: () => t("Whoever runs the server can see the cause in its log."),
  export: () => t("Whoever runs the server can see the cause in the run's export."),
};

/** An error whose message is already in the reader's language. */
export class Worded extends Error {}

/** An error with a `code`, and the `status` of the server's answer if it gave one. */
export class Problem extends Worded {
  constructor({ code, status, values, said, cause }) {
    if (!Object.hasOwn(WORDS, code))
      code = BY_STATUS[status] ?? (status && !cause ? "odd_answer" : "unexpected");
    const words = WORDS[code]({ status, ...values });
    super(sentences(words, said && t("The service said: “{}”", said), CAUSES[cause]?.()));
    Object.assign(this, { code, status, late: ["already_decided", "call_closed"].includes(code) });
    this.signedOut = status === 401 || code === "other_user";
  }
}

/** The words for a RunFailed or Retrying event. */
export const troubleOf = (event) => new Problem(event.problem).message;

/** The words for anything that was thrown. A fault of the page's own goes to the console. */
export function wordsFor(error) {
  if (error instanceof Worded) return error.message;
  console.error(error);
  return WORDS.page();
}

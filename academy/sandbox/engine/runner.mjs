// Runs jobs on a started interpreter: keeps the virtual clock, frames each plan's events and caps their size.

const realNow = Date.now;
const SIGPROF = 27;
const ALARM_MS = 500;

/** All of Python's clocks end in `performance.now` and `Date.now`, so `datetime` is virtual too. */
class Clock {
  seconds = 0;
  #planBegan = 0;
  #epoch = realNow();

  constructor() {
    // A reading costs a microsecond, so that a loop which polls the time still ends.
    performance.now = () => 1000 * (this.seconds += 1e-6);
    Date.now = () => this.#epoch + performance.now();
  }

  beginPlan(epoch) {
    this.#planBegan = this.seconds;
    this.#epoch = (Number.isFinite(epoch) ? 1000 * epoch : realNow()) - 1000 * this.seconds;
  }

  get sincePlanBegan() {
    return Math.round(1000 * (this.seconds - this.#planBegan)) / 1000;
  }
}

/**
 * Python polls this for signals as it runs. Code that is killed for time cannot say where it was, so a plan that runs
 * for long is asked every so often.
 */
class Alarm {
  #due = Infinity;

  wind() {
    this.#due = realNow() + ALARM_MS;
  }

  stop() {
    this.#due = Infinity;
  }

  get 0() {
    if (realNow() < this.#due) return 0;
    this.wind();
    return SIGPROF;
  }

  set 0(cleared) {}
}

/** The events of one job. Only this class can begin or end a plan. */
class Recorder {
  step = null;
  #open = false;
  #planText = 0;
  #planEvents = 0;
  #jobText = 0;

  constructor(clock, caps, send) {
    Object.assign(this, { clock, caps, send });
  }

  get isFull() {
    return this.#jobText >= this.caps.jobText;
  }

  begin(plan) {
    this.clock.beginPlan(plan.epoch);
    this.step = null;
    this.#planText = this.#planEvents = 0;
    this.#open = true;
    this.send({ kind: "begin" });
  }

  /** Returns whether the plan may go on. */
  record(kind, text, line, fatal) {
    if (!this.#open) return false;
    if (typeof kind !== "string" || typeof text !== "string") return true;
    if (kind === "begin" || kind === "end" || kind.length > 16) return true;
    const room = Math.min(this.caps.planText - this.#planText, this.caps.jobText - this.#jobText);
    const fits = text.length <= room;
    const kept = fits ? text : text.slice(0, room);
    this.#planText += kept.length;
    this.#jobText += kept.length;
    // Half of a print is worth showing; half of a message is not.
    if (fits || kind === "output" || kind === "log") {
      const at = this.clock.sincePlanBegan;
      this.send({ kind, text: kept, at, step: this.step, line: Number.isInteger(line) ? line : null, fatal: !!fatal });
    }
    if (!fits || ++this.#planEvents >= this.caps.planEvents) this.end("output");
    return this.#open;
  }

  end(ending) {
    if (this.#open) this.send({ kind: "end", text: ending });
    this.#open = false;
  }
}

export class Runner {
  #clock = new Clock();
  #alarm = new Alarm();
  #recorder;
  #pyodide;
  #guest;

  constructor(pyodide) {
    this.#pyodide = pyodide;
    this.#guest = pyodide.pyimport("_guest.main");
    pyodide.setStdout(this.#descriptor("output"));
    pyodide.setStderr(this.#descriptor("log"));
    this.#guest.connect(
      (kind, text, line, fatal) => this.#recorder.record(kind, text, line, fatal),
      (step) => void (this.#recorder.step = Number.isInteger(step) ? step : null),
      (seconds) => void (this.#clock.seconds += Number.isFinite(seconds) ? seconds : 0),
    );
  }

  /** For what is written to a file descriptor directly, past `sys.stdout`. */
  #descriptor(kind) {
    const decoder = new TextDecoder();
    return {
      write: (bytes) => {
        this.#recorder?.record(kind, decoder.decode(bytes, { stream: true }));
        return bytes.length;
      },
    };
  }

  /** The files of each bundle of libraries that only some jobs need, by its name. */
  get bundles() {
    return JSON.parse(this.#guest.bundle_files());
  }

  async load(bundle, read) {
    for (const name of this.bundles[bundle]) {
      this.#pyodide.FS.writeFile(`/lib/${name}`, await read(name), { canOwn: true });
    }
    this.#guest.load_bundle(bundle);
  }

  /** Load the bundles that this job needs and that are not loaded yet. */
  async prepareFor(job, read) {
    for (const bundle of JSON.parse(this.#guest.missing_bundles(JSON.stringify(job)))) await this.load(bundle, read);
  }

  /** Returns whether the interpreter is fit for another job. */
  run(job, caps, send) {
    const recorder = (this.#recorder = new Recorder(this.#clock, caps, send));
    this.#guest.accept(JSON.stringify(job));
    // Polling slows all of Python a little, so only code that may loop pays for it.
    this.#pyodide.setInterruptBuffer(/\b(while|for [\w\s,()]{1,80} in)\b/.test(job.source) ? this.#alarm : undefined);
    let reusable = true;
    for (let index = 0; index < job.plans.length; index++) {
      // A plan that filled the job's cap has ended as "output", or else the next one will.
      if (recorder.isFull && !reusable) break;
      recorder.begin(job.plans[index]);
      this.#alarm.wind();
      try {
        const ending = String(this.#guest.run_plan(index));
        recorder.end(ending);
        reusable &&= ending === "finished" || ending === "no_server";
        if (ending === "memory") break;
      } catch {
        // What was thrown can name the host's paths, so it goes no further.
        recorder.end("crashed");
        return false;
      } finally {
        this.#alarm.stop();
      }
    }
    return reusable;
  }

  /** Run the guest's own sample jobs, and drop their events. `purpose` is a key of its `rehearsals.JOBS`. */
  rehearse(purpose, send = () => {}) {
    const caps = { planText: Infinity, jobText: Infinity, planEvents: Infinity };
    for (const job of JSON.parse(this.#guest.rehearsal(purpose))) this.run(job, caps, send);
  }
}

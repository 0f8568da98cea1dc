import type { Shell } from "../api.ts";
import type { Watch } from "../loader/watch.ts";
import type { Discover, Discovery, Invoke, Response, Skill, SkillSource } from "../protocol.gen.ts";
import { followHints } from "../read/hints.ts";
import type { Hints } from "../read/hints-file.ts";
import { clip } from "../read/strings.ts";
import type { Session } from "../session/session.ts";
import { redeem } from "./approvals.ts";
import { Credentials } from "./credentials.ts";
import { modelContext } from "./door.ts";
import { bytes, Failure, type Found } from "./found.ts";
import { Courier } from "./http.ts";
import { Observed } from "./observed.ts";
import { operationSkills } from "./operations.ts";
import type { Publisher } from "./publish.tsx";
import { Screen } from "./screen.ts";
import { voixContext, voixSkills } from "./voix.ts";
import { webSkills } from "./webmcp.ts";

/** In the order in which they are kept, should there be too many. */
const sources: SkillSource[] = ["webmcp", "voix", "hints", "observed"];
const maxSkills = 300;
const maxSchemaBytes = 16 << 10;
const maxDiscoveryBytes = 190 << 10;

/** Skills is all that a page can do for the assistant: it lists that, and runs one thing of it at a time. */
export class Skills {
  private readonly credentials = new Credentials();
  private readonly courier = new Courier(this.credentials);
  private readonly observed: Observed;
  private hints: Hints = {};
  private publisher?: Publisher;
  /** The last Discover, which may be newer than the session's Setup. */
  private rules?: Discover;

  constructor(
    private readonly shell: Shell,
    private readonly session: Session,
    watch: Watch,
  ) {
    this.observed = new Observed(watch, shell.memory.tab("requests"), this.credentials, this.courier);
  }

  /** Takes in the hints file and the requests seen so far. */
  private async catchUp(): Promise<void> {
    const path = (this.rules ?? this.session.state.setup)?.hints ?? "";
    this.hints = await followHints(path);
    await this.observed.catchUp(path, this.hints);
  }

  private screen(): Screen {
    return new Screen(this.rules?.private ?? this.session.state.setup?.private ?? [], this.credentials);
  }

  private async find(source: SkillSource, screen: Screen): Promise<Found[]> {
    switch (source) {
      case "webmcp":
        return webSkills(screen, (name) => !!this.publisher?.holds(name));
      case "voix":
        return voixSkills(screen);
      case "hints":
        return operationSkills(this.hints.operations ?? [], this.courier);
      default:
        return source === "observed" ? this.observed.skills() : [];
    }
  }

  async discover(rules: Discover): Promise<Discovery> {
    this.rules = rules;
    await this.catchUp();
    const { problem } = this.hints;
    const screen = this.screen();
    const skills: Skill[] = [];
    let room = maxDiscoveryBytes;
    for (const source of sources) {
      const found = await this.find(source, screen).catch((error) => {
        console.error(`Lotse could not list the page's ${source} skills.`, error);
        return [];
      });
      for (const one of found) {
        const skill = screen.skill(one.skill);
        if (skills.length < maxSkills && bytes(skill.schema) <= maxSchemaBytes && bytes(skill) <= room) {
          room -= bytes(skill);
          skills.push(skill);
        } else console.warn(`Lotse leaves out the skill ${skill.id}: there are too many, or its schema is too large.`);
      }
    }
    const hints_problem = problem && clip(`The hints file ${rules.hints} ${problem}.`, 1000);
    return { skills, context: voixContext(screen), hints_problem };
  }

  async invoke(invoke: Invoke): Promise<Response> {
    // Redeemed first, so that an approval is spent whatever comes of it.
    const approved = redeem(invoke);
    let response: Response;
    try {
      await this.catchUp();
      const { reads, run } = await this.resolve(invoke);
      if (!approved && (invoke.review || !(reads || invoke.reclassified))) {
        throw new Failure("Nothing was sent: this page holds no approval for exactly these values.");
      }
      response = await run();
    } catch (error) {
      // Any other message may quote what must not leave the page.
      if (!(error instanceof Failure)) console.error(`Lotse could not run ${invoke.id}.`, error);
      response = { failure: error instanceof Failure ? error.message : "It failed in the page." };
    }
    // The application may have renewed its credentials meanwhile.
    await this.catchUp();
    return this.screen().response(response);
  }

  /** Judges by what the page offers now, which may have changed since it was discovered. */
  private async resolve({ source, id, args = {}, request }: Invoke) {
    if (source === "registered" && request) {
      const { method, url, headers, body } = request;
      const run = () =>
        this.courier.send({ method, url: new URL(url, location.origin), headers, body: body || undefined });
      return { reads: /^(GET|HEAD)$/i.test(method), run };
    }
    const found = (await this.find(source, this.screen())).find(({ skill }) => skill.id === id);
    if (!found) throw new Failure("Nothing was sent: the page no longer offers this.");
    if (found.withheld?.some((name) => Object.hasOwn(args, name))) {
      throw new Failure("Nothing was sent: the assistant never fills in a credential or a private field.");
    }
    return { reads: found.skill.effect === "read", run: () => found.run(args) };
  }

  /** Brings what is offered to other agents in line with the session's Setup. */
  async publish(): Promise<void> {
    this.rules = undefined;
    const context = modelContext();
    if (context && this.session.state.setup?.skills?.publish) {
      const { Publisher } = await import("./publish.tsx");
      this.publisher ??= new Publisher(context, this.shell, this.session);
    }
    await this.publisher?.renew();
  }
}

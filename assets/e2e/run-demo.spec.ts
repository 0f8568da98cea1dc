import type { Page } from "@playwright/test";
import { test as base, expect } from "./harness/fixtures.ts";
import { Driver } from "./run-driver.ts";

const test = base.extend<{ run: Driver; posts: string[] }>({
  run: ({ page, panel: _ }, use) => use(new Driver(page)),
  posts: ({ page }, use) => {
    const posts: string[] = [];
    page.on("request", (request) => request.method() !== "GET" && posts.push(request.postData() ?? ""));
    return use(posts);
  },
});

const values = {
  applicant: "Ines Brandt",
  email: "ines@example.org",
  type: "Building",
  address: "4 Mill Lane",
  cost: "120.000,00",
};

const shot = (page: Page, name: string) =>
  process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });

test("a plan from the list is done across pages, and saves only on a real Approve", async ({
  panel,
  run,
  demo,
  page,
  posts,
  ollama,
}) => {
  await panel.visit(demo);
  await panel.button("Guides").click();
  await panel.button("Record a new application").click();
  const plan = panel.root.getByRole("figure", { name: "Plan: Record a new application" });
  await plan.getByLabel("Applicant name").fill(values.applicant);
  await plan.getByLabel("Permit type").fill("Building");
  await expect(plan.getByLabel("Expected guests")).toBeHidden();
  await plan.getByLabel("Site address").fill(values.address);
  await plan.getByLabel("Construction cost in euros").fill("120000");
  await shot(page, "offer");
  await panel.expectAccessible();
  await plan.getByRole("button", { name: "Do it for me" }).click();

  await expect(run.question).toContainText("What should go into “Email”?");
  await shot(page, "value");
  await expect(run.question.getByRole("textbox")).toBeFocused();
  await page.keyboard.type(`${values.email}\n`);

  await expect(run.question).toContainText(values.address);
  await expect(run.question).toContainText(values.email);
  await run.approve.evaluate((button: HTMLElement) => button.click());
  await run.approve.dispatchEvent("click");
  await page.keyboard.press("Enter");
  await shot(page, "approve");
  await panel.expectAccessible();
  expect(posts).toEqual([]);

  await run.approve.click();
  await run.expectEnd("done");
  await expect(page.locator("#application-detail")).toContainText(values.applicant);
  expect(posts).toHaveLength(1);
  await run.button("All steps").click();
  await shot(page, "account");
  await panel.expectAccessible();
  expect(ollama.requests.filter((body) => JSON.parse(body).options?.num_predict !== 1)).toEqual([]);
  expect(panel.received.join()).not.toContain("Checks all three tabs");
  await run.button("Close").click();
  await expect(panel.input).toBeFocused();
});

test("the user is taught each step, and can hand the rest over", async ({ panel, run, demo, page, posts }) => {
  await page.goto(demo);
  await run.start("record-application", { pace: "teach", values });
  await run.taught("Start with New application.");
  await page.locator("#new-application").click();
  await run.taught("Fill in Applicant name.");
  await shot(page, "teach");
  await panel.expectAccessible();
  await expect(page.locator("#applicant")).toHaveValue("");
  await page.locator("#applicant").fill("Somebody Else");
  await page.keyboard.press("Tab");
  await run.taught("Fill in Email.");

  await run.button("Do it for me").click();
  await expect(run.question).toContainText("Somebody Else");
  await run.button("Teach me").click();
  await run.taught("Save it with Submit application.");
  await page.locator("#submit-application").click();
  await run.expectEnd("done");
  expect(posts).toHaveLength(1);
});

test("a runner-up takes the offered plan's place", async ({ panel, run, guest, server, ollama }) => {
  const plan = (name: string) =>
    `name: ${name}\ndescription: Use when the user wants to book a room.\nsections: [{steps: [{text: "Ask the desk to ${name}."}]}]\n`;
  await server.apply({
    "domain.yaml": `id: guest\norigins: ["${guest.site.origin}"]\n`,
    "plans/today.yaml": plan("book a room today"),
    "plans/weekly.yaml": plan("book a room weekly"),
  });
  await panel.visit(guest.page("<h1>Rooms</h1>"));
  ollama.say({ call: "emit_plan", args: { guide: "today" } });
  ollama.say("Here it is.");
  const turn = await panel.ask("Book a room for me");
  await turn.getByRole("button", { name: "book a room weekly" }).click();
  await expect(turn.getByRole("listitem").filter({ hasText: "Ask the desk" })).toContainText("weekly");
  await turn.getByRole("button", { name: "Teach me" }).click();
  await run.button("I have done it").click();
  await run.expectEnd("done");
  await expect(run.card).toContainText("On your word, not checked: Ask the desk to book a room weekly");
});

test("a hover is handed to the user", async ({ run, demo, page }) => {
  await page.goto(demo);
  await run.start("export-applications", { pace: "teach" });
  await run.taught("Hover over More.");
  await page.locator("#more-menu").hover();
  await run.taught("Download the file");
  await page.mouse.move(5, 400);
  await run.taught("Hover over More.");
  await page.locator("#more-menu").hover();
  await run.taught("Download the file");
  await Promise.all([page.waitForEvent("download"), page.locator("#export-csv").click()]);
  expect(await run.result()).toEqual({ status: "done" });
});

test("a run outlasts a reload and a server's crash, in its own tab only", async ({
  run,
  demo,
  page,
  posts,
  server,
  context,
}) => {
  await page.goto(`${demo}applications/new`);
  await run.start("record-application", { pace: "do", values });
  await expect(run.approve).toBeEnabled();

  const [twin] = await Promise.all([
    context.waitForEvent("page"),
    page.evaluate(() => void window.open(location.href)),
  ]);
  await twin.waitForFunction(() => window.lotse && !Object.keys(sessionStorage).some((key) => key.endsWith(":run")));
  await expect(twin.locator("#applicant")).toHaveValue("");
  await twin.close();

  await page.reload();
  await expect(run.question).toContainText(values.applicant);
  await server.stop("SIGKILL");
  await expect(run.approve).toBeDisabled();
  await server.start();
  await run.approve.click();
  await run.expectEnd("done");
  expect(posts).toHaveLength(1);
});

test("wandering off pauses, and Resume finds the way back", async ({ run, demo, page }) => {
  await page.goto(demo);
  await run.start("record-application", { pace: "do", values });
  await expect(run.approve).toBeVisible();
  await page.goto(demo);
  await expect(run.question).toContainText("you left the page");
  await shot(page, "wandered");
  await run.button("Resume").click();
  await expect(run.question).toContainText(values.applicant);
  await page.keyboard.press("Escape");
  await run.expectEnd("stopped");
  await expect(run.card).toContainText("No step that saves went through.");
});

test("a form that the application refuses is not reported as done", async ({ run, demo, page }) => {
  await page.goto(`${demo}applications/new`);
  await run.start("record-application", { pace: "do", values: { ...values, type: "Castle" } });
  await expect(run.question).toContainText("“Permit type” does not offer “Castle”.");
  await shot(page, "trouble");
  await run.button("Skip this step").click();
  await run.approve.click();
  await expect(run.question).toContainText("did not accept");
  await run.button("Stop").click();
  expect(await run.result()).toEqual({ status: "failed" });
});

test("a plan waits for its page, opens a dialog once, and ends on a Zone", async ({ run, demo, page, posts }) => {
  await page.goto(demo);
  await run.start("request-documents", { pace: "do", values: { "missing-documents": "Site plan" } });
  await expect(run.card).toContainText("Open the application by its file number");
  await page.getByRole("row").filter({ hasText: "In review" }).getByRole("link").first().click();
  await expect(run.question).toContainText("Site plan");
  await shot(page, "dialog");
  await run.approve.click();
  await run.expectEnd("done");
  await expect(page.locator("#history")).toContainText("Site plan");
  expect(posts).toHaveLength(1);
});

test("test data fills what is required, and a wrong call says what is right", async ({ run, demo, page }) => {
  await page.goto(`${demo}applications/new`);
  const refusal = (plan: string, options: object) =>
    page.evaluate(([plan, options]) => window.lotse.run(plan, options).catch(String), [plan, options] as const);
  expect(await refusal("nothing", {})).toMatch(/There is no plan "nothing"/);
  expect(await refusal("record-application", { pace: "fast" })).toMatch(/"teach" or "do"/);
  expect(await refusal("record-application", { values: { name: "x" } })).toMatch(/Its fields are: applicant, email/);
  await run.start("record-application", { pace: "do", testData: true });
  await expect(run.question).toContainText("test@example.org");
});

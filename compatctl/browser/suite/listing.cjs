// A Playwright reporter that writes down each test of each project, with what it needs.
const { writeFileSync } = require("node:fs");
const { relative } = require("node:path");

/** For --grep, which sees the titles from the file's down, each followed by its tags. @param {any} test */
function patternOf(test) {
  /** @type {string[]} */
  const titles = test.titlePath().slice(2);
  return `${titles.map((each) => `${each.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/[\n\r\0]/g, "[^]")}( @\\S+)*`).join(" ")}$`;
}

module.exports = class {
  /** @type {{ tests: object[], errors: string[] }} */
  report = { tests: [], errors: [] };

  /** @param {any} config @param {any} root */
  onBegin(config, root) {
    /** @type {any[]} */
    const projects = config.projects;
    /** @type {(project: any) => string[]} */
    const needs = (project) => [...new Set(projects.filter(({ name }) => project.dependencies.includes(name)).flatMap((each) => [...needs(each), each.name]))];
    for (const test of root.allTests().filter((/** @type {any} */ each) => each.expectedStatus !== "skipped")) {
      const project = test.parent.project();
      let serial;
      // Playwright tells a group's mode in no public way.
      for (let suite = test.parent; suite; suite = suite.parent) if (Reflect.get(suite, "_parallelMode") === "serial") serial = suite;
      this.report.tests.push({
        id: test.id,
        title: test.title,
        pattern: patternOf(test),
        file: test.location.file,
        place: `${relative(config.rootDir, test.location.file)}:${test.location.line}`,
        project: project.name,
        group: (serial?.allTests()[0] ?? test).id,
        groupTitle: serial?.title ?? "",
        needs: needs(project),
        tearsDown: projects.filter(({ teardown }) => teardown === project.name).map(({ name }) => name),
      });
    }
  }

  /** @param {{ message?: string }} error */
  onError(error) {
    this.report.errors.push(error.message ?? "");
  }

  onEnd() {
    writeFileSync(process.env.COMPATCTL_LISTING ?? "", JSON.stringify(this.report));
  }
};

package dev.skep.cli.monitoring;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.options.AriaRole;
import dev.skep.ledger.State;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Backfills from the dashboard. */
class BackfillPagesTest extends ProjectBrowserTest {
  @Test
  void aBackfillIsCountedFirstAndCanBeCancelledWhole() throws Exception {
    project.write("dags/p.yaml", "tasks: {a: {shell: '" + HOLD + "'}}").write("hold", "");
    serve();
    open("pipelines/p");
    press("Backfill");
    page.locator("[name=from]").fill("2021-01-01");
    assertThat(page.locator("[name=to]")).hasValue("2021-01-01");
    named(AriaRole.BUTTON, "Count the runs").dblclick();
    assertThat(page.locator("dialog")).containsText("This runs 1 period,");
    page.locator("[name=to]").fill("2021-12-31");
    press("Count the runs");
    assertThat(page.locator("dialog")).containsText("This runs 365 periods");
    picture("backfill-dialog");
    Assertions.assertThat(runs()).isEmpty();

    press("Start 365 runs");
    press("Cancel 365 runs");
    confirm("Asked 365 runs to stop.");
    awaitIdle();
    Assertions.assertThat(runs()).hasSize(365).allMatch(run -> run.state() == State.CANCELLED);
    assertThat(page.locator(".heading")).not().containsText("Cancel");
  }
}

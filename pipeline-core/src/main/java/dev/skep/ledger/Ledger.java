package dev.skep.ledger;

import dev.skep.ledger.entry.LedgerSql;
import dev.skep.ledger.schema.LedgerSchema;
import dev.skep.project.Project;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The record of every run and attempt, and the only state that processes share. Each method of the
 * ledger's tables runs in its own transaction, unless it is called inside {@link #atomically}.
 */
public final class Ledger {
  private final Project project;
  private final Clock clock;
  private final LedgerSql sql;
  private final Bundles bundles;
  private final LogFiles logs;

  public Ledger(Project project) {
    project.store().migrate("ledger", LedgerSchema.migrations(project::clusterOf));
    this.project = project;
    this.clock = project.clock();
    this.sql = new LedgerSql(project.store());
    this.bundles = new Bundles(sql, project);
    this.logs = new LogFiles(project.logFolder());
  }

  /** In a trial, the ledger of its base if that has one. It is read-only. */
  public Optional<Ledger> base() {
    return project.base().filter(base -> base.store().has("ledger")).map(Ledger::new);
  }

  public <T> T atomically(Supplier<T> work) {
    return sql.inTransaction(work);
  }

  /** Like {@link #atomically}, without a disk sync. For bookkeeping that recovery can redo. */
  public <T> T atomicallyUnsynced(Supplier<T> work) {
    return sql.inUnsyncedTransaction(work);
  }

  public RunHistory history() {
    return new RunHistory(sql, bundles);
  }

  public Events events() {
    return new Events(sql, clock);
  }

  public Schedules schedules() {
    return new Schedules(sql, clock, events());
  }

  public Results results() {
    return new Results(sql);
  }

  public Writes writes() {
    return new Writes(sql);
  }

  public Gaps gaps() {
    return new Gaps(sql);
  }

  public Checkpoints checkpoints() {
    return new Checkpoints(sql);
  }

  public Periods periods() {
    return new Periods(sql, clock, history(), results(), gaps(), events(), schedules());
  }

  public Runs runs() {
    return new Runs(
        sql, clock, history(), events(), schedules(), periods(), results(), gaps(), bundles);
  }

  public Attempts attempts() {
    return new Attempts(sql, clock, history(), events());
  }

  public Leases leases() {
    return new Leases(sql, clock, project.settings().leaseLength(), history(), runs(), attempts());
  }

  public LogFiles logs() {
    return logs;
  }

  /** Deletes the logs and rows that are older than the settings keep. */
  public void expire() {
    new Expiry(sql, clock, project.settings(), logs, bundles).run();
  }
}

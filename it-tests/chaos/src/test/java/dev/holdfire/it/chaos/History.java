package dev.holdfire.it.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What became of one job, and whether Holdfire had a reason for each time that it held it back. */
final class History {
  private static final int DELIVERIES = 3;

  /** Many lease periods. A job that is held for longer is held for ever. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  final Job job;
  final List<Report> reports = new ArrayList<>();

  /** The last to get it. */
  WorkerProcess worker;

  boolean wasInKilledJvm;

  private int deliveries;
  private long firstDeliveredAt;
  private boolean isStuck;

  History(Job job) {
    this.job = job;
  }

  /** Returns the number of this delivery. */
  int deliveredTo(WorkerProcess next) {
    if (deliveries == 0) {
      firstDeliveredAt = System.nanoTime();
    }
    worker = next;
    return ++deliveries;
  }

  /** Returns whether the job is to be delivered again. */
  boolean add(Report report) {
    reports.add(report);
    boolean mustGetFurther = job.kind().alwaysFinishes || report.has(Report.Refusal.RUNNING);
    if (isDone()) {
      return false;
    } else if (!mustGetFurther) {
      return deliveries < DELIVERIES;
    }
    isStuck = System.nanoTime() - firstDeliveredAt > PATIENCE.toNanos();
    return !isStuck;
  }

  boolean isDone() {
    return reports.stream().anyMatch(Report::isDone);
  }

  Stream<String> reportedEffects() {
    return reports.stream().flatMap(report -> report.effects().stream()).distinct();
  }

  Stream<Fault> faults(Service service) {
    return job.sendings().stream().flatMap(step -> service.faults(step).stream());
  }

  /** Whether it was given up, though the service's log shows that it did nothing. */
  boolean wasHeldWithNoEffect(Service service) {
    return !isDone()
        && job.calls().stream()
            .flatMap(call -> job.effectsOf(call).stream())
            .noneMatch(service::has);
  }

  /** The same, though its client could see that too. */
  boolean wasHeldForNothing(Service service) {
    return wasHeldWithNoEffect(service) && !mayBeInDoubt(service);
  }

  boolean wasWronglyRefused(Service service) {
    boolean mayBeInDoubt = mayBeInDoubt(service);
    // A delegated write may still be running in a JVM whose answer was lost.
    boolean mayHaveTwin = wasInKilledJvm || job.isHedged() || (job.isDelegated() && mayBeInDoubt);
    // Each JVM that it reaches aims its first request at the closed port, if the seed says so.
    boolean mayRunOutOfAttempts =
        job.isDelegated() && faults(service).anyMatch(Fault.REFUSE_CONNECTION::equals);
    // That includes a retry that was stopped after a clear rejection.
    boolean failedForNoReason =
        !mayBeInDoubt
            && (!isDone() || (!mayHaveTwin && !mayRunOutOfAttempts && !reports.get(0).isDone()));
    return isStuck
        || failedForNoReason
        || had(Report.Refusal.NEVER_RIGHT)
        || (had(Report.Refusal.RUNNING) && !mayHaveTwin)
        || (had(Report.Refusal.IN_DOUBT) && !mayBeInDoubt);
  }

  @Override
  public String toString() {
    return job
        + " "
        + job.kind()
        + (job.isHedged() ? " hedged " : " ")
        + (wasInKilledJvm ? "killed " : "")
        + reports;
  }

  private boolean mayBeInDoubt(Service service) {
    return wasInKilledJvm
        || reports.stream().anyMatch(Report::timedOut)
        || faults(service)
            .anyMatch(
                fault -> job.kind().writesFirst() ? fault != Fault.NONE : fault.leavesDoubt());
  }

  private boolean had(Report.Refusal refusal) {
    return reports.stream().anyMatch(report -> report.has(refusal));
  }
}

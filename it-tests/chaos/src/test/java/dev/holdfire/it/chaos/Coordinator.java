package dev.holdfire.it.chaos;

import dev.holdfire.it.harness.Jvm;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Delivers jobs at least once to a few JVMs, and kills one of them now and then. */
final class Coordinator {
  private static final Duration REDELIVERY = Duration.ofMillis(200);
  private static final Duration SILENCE = Duration.ofMinutes(2);

  private final Plan plan;
  private final Service service;
  private final BlockingQueue<WorkerProcess.Event> events = new LinkedBlockingQueue<>();
  private final List<WorkerProcess> started = new ArrayList<>();
  private final List<WorkerProcess> workers = new ArrayList<>();
  private final List<History> histories;
  private final Queue<Redelivery> redeliveries = new ArrayDeque<>();
  private int begun;
  private int kills;

  /**
   * One run.
   *
   * @param isLedgerShared if not, nothing is promised between JVMs, and a job stays with its first
   * @param areDelegated whether each job hands its write to one of the JVMs, over HTTP
   */
  record Plan(
      long seed,
      int calls,
      int jvms,
      int kills,
      boolean isLedgerShared,
      boolean areDelegated,
      Supplier<Jvm> jvm) {
    Plan(long seed, int calls, int jvms, int kills, boolean isLedgerShared, Supplier<Jvm> jvm) {
      this(seed, calls, jvms, kills, isLedgerShared, false, jvm);
    }
  }

  private record Redelivery(History history, long at) {}

  private Coordinator(Plan plan, Service service) {
    this.plan = plan;
    this.service = service;
    this.histories =
        Job.withCalls(plan.seed, plan.calls, plan.areDelegated).stream().map(History::new).toList();
  }

  static Counts run(Plan plan) throws IOException, InterruptedException, SQLException {
    try (Service service = new Service(plan.seed)) {
      Coordinator coordinator = new Coordinator(plan, service);
      try {
        coordinator.deliverAll();
      } finally {
        coordinator.started.forEach(WorkerProcess::kill);
      }
      service.readStores();
      return Counts.of(coordinator.histories, service, coordinator.kills, coordinator.log());
    }
  }

  private void deliverAll() throws IOException, InterruptedException {
    while (workers.size() < plan.jvms) {
      workers.add(start());
    }
    long heardAt = System.nanoTime();
    while (begun < histories.size()
        || !redeliveries.isEmpty()
        || workers.stream().anyMatch(worker -> !worker.busyWith.isEmpty())) {
      deliverWhatIsDue();
      WorkerProcess.Event event = events.poll(20, TimeUnit.MILLISECONDS);
      if (event != null && workers.contains(event.from())) {
        heardAt = System.nanoTime();
        receive(event.from(), event.report());
      } else if (System.nanoTime() - heardAt > SILENCE.toNanos()
          || !workers.stream().allMatch(WorkerProcess::isAlive)) {
        throw new AssertionError("A worker hung or died:\n" + log());
      }
    }
  }

  private void deliverWhatIsDue() {
    while (!redeliveries.isEmpty() && System.nanoTime() - redeliveries.element().at > 0) {
      deliverAgain(redeliveries.remove().history);
    }
    while (begun < histories.size() && idlest().busyWith.size() < Worker.THREADS) {
      WorkerProcess worker = idlest();
      // A pair stays together, or a ledger in memory would never see both tenants.
      do {
        History history = histories.get(begun++);
        worker.deliver(history);
        if (history.job.isHedged()) {
          deliverAgain(history);
        }
      } while (begun % 2 == 1 && begun < histories.size());
    }
  }

  private void deliverAgain(History history) {
    if (plan.isLedgerShared) {
      workers.get((workers.indexOf(history.worker) + 1) % workers.size()).deliver(history);
    } else if (history.worker.isAlive()) {
      history.worker.deliver(history);
    } else {
      history.wasInKilledJvm = true;
    }
  }

  private void receive(WorkerProcess worker, Report report) throws IOException {
    History history = histories.get(report.job());
    worker.busyWith.remove(history);
    if (history.add(report)) {
      deliverLater(history);
    }
    // The one that has just reported is surely at work, and not still starting.
    if (kills < plan.kills && begun >= (kills + 1L) * histories.size() / (plan.kills + 1)) {
      kills++;
      worker.kill();
      workers.set(workers.indexOf(worker), start());
      for (History cutOff : worker.busyWith) {
        cutOff.wasInKilledJvm = true;
        deliverLater(cutOff);
      }
    }
  }

  /** A hedged job goes on as one, once neither of its first deliveries is under way. */
  private void deliverLater(History history) {
    boolean isUnderWay =
        workers.stream().anyMatch(worker -> worker.busyWith.contains(history))
            || redeliveries.stream().anyMatch(waiting -> waiting.history == history);
    if (!isUnderWay) {
      redeliveries.add(new Redelivery(history, System.nanoTime() + REDELIVERY.toNanos()));
    }
  }

  private WorkerProcess idlest() {
    return workers.stream()
        .min(Comparator.comparingInt(worker -> worker.busyWith.size()))
        .orElseThrow();
  }

  private WorkerProcess start() throws IOException {
    WorkerProcess worker = new WorkerProcess(plan.jvm.get(), service, plan.seed, events::add);
    started.add(worker);
    return worker;
  }

  private String log() {
    return String.join("\n", started.stream().map(WorkerProcess::log).toList());
  }
}

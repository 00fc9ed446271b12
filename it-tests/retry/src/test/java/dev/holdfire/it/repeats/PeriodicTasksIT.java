package dev.holdfire.it.repeats;

import static dev.holdfire.it.harness.Fork.guarded;
import static dev.holdfire.it.harness.Fork.unique;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.retry.Cases;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Each tick calls a failing tool twice. The second call is a repeat, and the next tick is none. */
class PeriodicTasksIT {
  private static final int TICKS = 2;

  private final FarSide farSide = new FarSide();

  /** A way to run a task again and again, until it is closed. */
  private record Schedule(String name, Function<Runnable, AutoCloseable> start) {
    @Override
    public String toString() {
      return name;
    }
  }

  @ForkedTest(bothWays = true)
  void eachTickMakesANewCall() {
    Cases.each(
        schedules(),
        (schedule, shop) -> {
          PeriodicTasksIT tools = new PeriodicTasksIT();
          assertThat(tools.writesOf(schedule, tools::cleanUp)).isEqualTo(guarded() ? 2 : 4);
        });
  }

  @ForkedTest(bothWays = true)
  void aLostAnswerHoldsTheNextTick() throws Exception {
    farSide.losingEveryAnswer();

    assertThat(writesOf(schedules().get(0), this::cleanUp)).isEqualTo(guarded() ? 1 : 4);
  }

  @ForkedTest(bothWays = true)
  void aToolWithArgumentsIsHeldFromTickToTick() throws Exception {
    assertThat(writesOf(schedules().get(0), () -> bill("ann"))).isEqualTo(guarded() ? 1 : 4);
  }

  @ForkedTest(bothWays = true)
  void aTaskThatIsScheduledOnceIsNoTick() throws Exception {
    ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
    Schedule twice =
        new Schedule(
            "twice",
            task -> {
              for (int i = 0; i < TICKS; i++) {
                Future<?> unused = pool.schedule(task, 1, MILLISECONDS);
              }
              return pool::shutdown;
            });

    assertThat(writesOf(twice, this::cleanUp)).isEqualTo(guarded() ? 1 : 4);
  }

  @Mutating
  void cleanUp() {
    throw new IllegalStateException("failed after write " + farSide.send("clean up"));
  }

  @Mutating
  void bill(String customer) {
    throw new IllegalStateException("failed after write " + farSide.send(customer));
  }

  private int writesOf(Schedule schedule, Runnable tool) throws Exception {
    String tenant = unique();
    CountDownLatch ticks = new CountDownLatch(TICKS);
    Runnable tick =
        () -> {
          synchronized (ticks) {
            if (ticks.getCount() > 0) {
              callTwice(tenant, tool);
              ticks.countDown();
            }
          }
        };
    try (var unused = schedule.start.apply(tick)) {
      Waits.await(ticks);
    }
    return farSide.count();
  }

  private static void callTwice(String tenant, Runnable tool) {
    for (int i = 0; i < 2; i++) {
      try (var unused = Holdfire.scope(tenant)) {
        tool.run();
      } catch (RuntimeException expected) {
        // The far side's count tells whether it ran.
      }
    }
  }

  private static List<Schedule> schedules() {
    List<Schedule> all =
        new ArrayList<>(
            List.of(
                new Schedule("pool", task -> repeat(Executors.newScheduledThreadPool(1), task)),
                new Schedule("work that a tick hands over", PeriodicTasksIT::handOver),
                new Schedule("trigger", PeriodicTasksIT::onTrigger),
                spring(AtFixedRate.class, ThreadPoolTaskScheduler::new),
                spring(ByCron.class, ThreadPoolTaskScheduler::new),
                spring(InBackground.class, ThreadPoolTaskScheduler::new),
                spring(AtFixedRate.class, SimpleAsyncTaskScheduler::new),
                spring(Reactive.class, SimpleAsyncTaskScheduler::new)));
    ExecutorService forkJoin = new ForkJoinPool(1);
    if (forkJoin instanceof ScheduledExecutorService sinceJdk25) {
      all.add(new Schedule("fork/join", task -> repeat(sinceJdk25, task)));
    }
    return all;
  }

  private static AutoCloseable repeat(ScheduledExecutorService pool, Runnable task) {
    Future<?> unused = pool.scheduleWithFixedDelay(task, 0, 1, MILLISECONDS);
    return pool::shutdown;
  }

  private static AutoCloseable handOver(Runnable task) {
    return repeat(
        Executors.newScheduledThreadPool(1), () -> ForkJoinPool.commonPool().execute(task));
  }

  private static AutoCloseable onTrigger(Runnable task) {
    ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
    scheduler.initialize();
    Future<?> ticks = scheduler.schedule(task, last -> Instant.now().plusMillis(1));
    return () -> {
      ticks.cancel(false);
      scheduler.shutdown();
    };
  }

  private static Schedule spring(Class<?> bean, Supplier<TaskScheduler> scheduler) {
    return new Schedule(
        bean.getSimpleName() + " on " + scheduler.get().getClass().getSimpleName(),
        task -> {
          var context = new AnnotationConfigApplicationContext();
          context.registerBean("taskScheduler", TaskScheduler.class, scheduler);
          context.registerBean(bean, task);
          context.refresh();
          return context;
        });
  }

  @EnableScheduling
  record AtFixedRate(Runnable task) {
    @Scheduled(fixedRate = 20)
    void tick() {
      task.run();
    }
  }

  @EnableScheduling
  record ByCron(Runnable task) {
    @Scheduled(cron = "* * * * * *")
    void tick() {
      task.run();
    }
  }

  @EnableScheduling
  record Reactive(Runnable task) {
    @Scheduled(fixedRate = 20)
    Mono<?> tick() {
      return Mono.fromRunnable(task).subscribeOn(Schedulers.boundedElastic());
    }
  }

  @EnableScheduling
  @EnableAsync
  static class InBackground {
    private final Runnable task;

    InBackground(Runnable task) {
      this.task = task;
    }

    @Async
    @Scheduled(fixedRate = 20)
    public void tick() {
      task.run();
    }
  }
}

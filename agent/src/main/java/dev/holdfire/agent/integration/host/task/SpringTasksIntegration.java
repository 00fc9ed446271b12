package dev.holdfire.agent.integration.host.task;

import static java.util.stream.Collectors.toUnmodifiableSet;
import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;

/**
 * {@code @Async} and {@code @Scheduled}. No pool sees that a task with a cron expression or a
 * trigger is periodic, since Spring schedules each of its ticks alone.
 */
public final class SpringTasksIntegration implements Integration {
  private static final String ASYNC =
      "org.springframework.aop.interceptor.AsyncExecutionAspectSupport";

  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_TASKS;
  }

  @Override
  public String library() {
    return "Spring's task execution";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(ASYNC, named("doSubmit"), TaskAdvice.Async.class),
        tick("support.ScheduledMethodRunnable"),
        tick("annotation.ScheduledAnnotationReactiveSupport$SubscribingRunnable"),
        tick("concurrent.ReschedulingRunnable"));
  }

  @Override
  public Set<String> optionalTypes() {
    return hooks().stream().map(Hook::type).collect(toUnmodifiableSet());
  }

  private static Hook tick(String type) {
    return new Hook.Around(
        "org.springframework.scheduling." + type, named("run"), TaskAdvice.Ticks.class);
  }
}

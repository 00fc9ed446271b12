package dev.holdfire.agent.integration.concurrent;

import static java.util.stream.Collectors.toUnmodifiableSet;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.link.HoldfireTasks;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Runs each stage under the frames in which it was added, on whatever thread or executor. */
public final class CompletableFutureIntegration implements Integration {
  /** Those that run the application's functions. */
  static final Set<String> STAGES =
      Stream.of(
              "AsyncSupply",
              "AsyncRun",
              "UniApply",
              "UniAccept",
              "UniRun",
              "UniWhenComplete",
              "UniHandle",
              "UniExceptionally",
              "UniComposeExceptionally",
              "UniCompose",
              "BiApply",
              "BiAccept",
              "BiRun",
              "OrApply",
              "OrAccept",
              "OrRun")
          .map(stage -> "java.util.concurrent.CompletableFuture$" + stage)
          .collect(toUnmodifiableSet());

  @Override
  public IntegrationName name() {
    return IntegrationName.THREADS;
  }

  @Override
  public String library() {
    return "CompletableFuture";
  }

  @Override
  public List<Hook> hooks() {
    return STAGES.stream()
        .<Hook>map(type -> new Hook.InJdk(type, namedOneOf("tryFire", "run"), Fires.class))
        .toList();
  }

  static final class Fires {
    private Fires() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(@Advice.This Object stage) {
      return HoldfireTasks.agent.stageFires(stage);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.This Object stage,
        @Advice.FieldValue("dep") @Nullable Object dependent,
        @Advice.Enter @Nullable Object displaced) {
      HoldfireTasks.agent.stageFired(stage, dependent == null, displaced);
    }
  }
}

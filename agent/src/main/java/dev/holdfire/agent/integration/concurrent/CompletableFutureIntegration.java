package dev.holdfire.agent.integration.concurrent;

import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.holdfire.agent.engine.Frames;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.weave.Hook;
import dev.holdfire.agent.weave.Integration;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Runs each stage under the frames in which it was added, on whatever thread or executor. */
public final class CompletableFutureIntegration implements Integration {
  private static final String FIRES = "stage fires";

  /** Those that run the application's functions. */
  private static final List<String> STAGES =
      List.of(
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
          "OrRun");

  @Override
  public String library() {
    return "CompletableFuture";
  }

  @Override
  public Map<String, Hook.Handler> handlers() {
    // A stage may be tried several times before it runs, so its capture is not taken away.
    return Map.of(
        FIRES,
        (stage, unused) -> Frames.resume(ForkJoinIntegration.CAPTURED.get(stage)),
        Resuming.RESTORE,
        Resuming.RESTORER);
  }

  @Override
  public List<Hook> hooks() {
    return STAGES.stream()
        .map(stage -> "java.util.concurrent.CompletableFuture$" + stage)
        .<Hook>map(type -> new Hook.InJdk(type, namedOneOf("tryFire", "run"), Fires.class))
        .toList();
  }

  static final class Fires {
    private Fires() {}

    @Advice.OnMethodEnter
    static @Nullable Object enter(@Advice.This Object stage) {
      return HoldfireLink.agent.handle(FIRES, stage, null);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object stage, @Advice.Enter @Nullable Object displaced) {
      HoldfireLink.agent.handle(Resuming.RESTORE, stage, displaced);
    }
  }
}

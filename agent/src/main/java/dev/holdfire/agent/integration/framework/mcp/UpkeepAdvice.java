package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.integration.framework.McpUpkeep;
import java.util.Set;
import java.util.concurrent.CancellationException;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import reactor.core.publisher.Mono;

/** Runs each subscription to a client's request that changes nothing as {@link McpUpkeep}. */
final class UpkeepAdvice {
  private static final Set<String> READS =
      Set.of(
          "server/discover",
          "tools/list",
          "resources/list",
          "resources/templates/list",
          "resources/read",
          "prompts/list",
          "prompts/get",
          "completion/complete");

  private UpkeepAdvice() {}

  @Advice.OnMethodExit(inline = false)
  @AssignReturned.ToReturned
  static Mono<Object> exit(@Advice.Origin("#m") String method, @Advice.Return Mono<Object> work) {
    return around(work, !method.equals("closeGracefully"));
  }

  /** The second API sends every request through one method. */
  static final class Modern {
    private Modern() {}

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    static Mono<Object> exit(@Advice.Argument(0) String method, @Advice.Return Mono<Object> work) {
      return READS.contains(method) ? around(work, true) : work;
    }
  }

  static <T> Mono<T> around(Mono<T> work, boolean isRead) {
    return Mono.defer(
        () -> {
          McpUpkeep upkeep = McpUpkeep.begin(isRead);
          return upkeep == null
              ? work
              : Monos.inside(upkeep, () -> work)
                  .doOnSuccess(result -> upkeep.end(null))
                  .doOnError(upkeep::end)
                  .doOnCancel(() -> upkeep.end(new CancellationException()));
        });
  }
}

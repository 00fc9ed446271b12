package dev.holdfire.agent.integration.reactive.kotlin;

import dev.holdfire.agent.engine.retry.RetryLoop;
import kotlin.coroutines.Continuation;
import org.jspecify.annotations.Nullable;

/** The continuation of a whole retry, which ends the loop before the caller goes on. */
final class LoopEnd extends Crossing {
  private static final long serialVersionUID = 1;

  private final transient RetryLoop loop;

  LoopEnd(Continuation<?> caller, RetryLoop loop) {
    super(caller, loop.surroundings());
    this.loop = loop;
  }

  @Override
  @Nullable Object ended(@Nullable Object outcome) {
    loop.end();
    return outcome;
  }
}

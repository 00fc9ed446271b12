package dev.holdfire.agent.engine.call;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the guard gives a tool: a {@link Call} to run its body under, or an answer instead. */
public sealed interface Entered permits Call, Entered.Answer {
  /** A replayed result, a refusal in the form of a failed future, or a lazy value. */
  record Answer(@Nullable Object value) implements Entered, Supplier<@Nullable Object> {
    @Override
    public @Nullable Object get() {
      return value;
    }
  }
}

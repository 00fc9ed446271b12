package dev.holdfire.agent.gateway.wire;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes what a server sends on one stream: that of a request, or one that belongs to none. */
public interface Receiver {
  Receiver NOBODY = message -> {};

  /** One that wants only to know how the stream ends. */
  static Receiver ofEnd(Consumer<@Nullable Failure> action) {
    return new Receiver() {
      @Override
      public void message(Message message) {}

      @Override
      public void ended(@Nullable Failure failure) {
        action.accept(failure);
      }
    };
  }

  /** An HTTP response with a status of success has begun. */
  default void head(Head head) {}

  void message(Message message);

  /** A server-sent event with no message in it, such as a comment or a point to resume from. */
  default void event(byte[] raw) {}

  /** Nothing more comes. The failure is null if the stream ended in good order. */
  default void ended(@Nullable Failure failure) {}
}

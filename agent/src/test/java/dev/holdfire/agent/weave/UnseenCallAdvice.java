package dev.holdfire.agent.weave;

import java.util.function.Supplier;

/** Makes the replaced call through a method reference, and then fails. */
final class UnseenCallAdvice {
  private UnseenCallAdvice() {}

  @SuppressWarnings("ReturnValueIgnored") // The test needs only that the call is made.
  static Object call(Supplier<String> application, Object van) {
    Runnable indirect = application::get;
    indirect.run();
    throw new UnsupportedOperationException();
  }
}

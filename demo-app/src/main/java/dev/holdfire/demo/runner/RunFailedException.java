package dev.holdfire.demo.runner;

/** The application's JVM crashed or hung, so its counts mean nothing. */
final class RunFailedException extends Exception {
  private static final long serialVersionUID = 1L;

  RunFailedException(String what, String log) {
    super(what + ". Its output:\n" + log.stripTrailing());
  }
}

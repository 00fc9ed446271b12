package dev.holdfire.demo.app;

/** The help desk service answered with an error status. */
final class StatusException extends HelpDeskException {
  static final int NOT_FOUND = 404;
  static final int STALE_VERSION = 412;
  static final int THROTTLED = 429;

  private static final long serialVersionUID = 1L;

  private final int status;
  private final String body;

  StatusException(int status, String body) {
    super("The help desk answered " + status + ".");
    this.status = status;
    this.body = body;
  }

  /** Throws this error on, unless it has the status that the caller can deal with. */
  void rethrowUnless(int expected) {
    if (status != expected) {
      throw this;
    }
  }

  String body() {
    return body;
  }
}

package dev.holdfire.demo.app;

/** The help desk service answered with an error, or not at all. */
public class HelpDeskException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  HelpDeskException(String message) {
    super(message);
  }

  HelpDeskException(String message, Throwable cause) {
    super(message, cause);
  }
}

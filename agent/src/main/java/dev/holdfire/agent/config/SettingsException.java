package dev.holdfire.agent.config;

/** A setting is bad. The message is for the operator: the key, its place and the fix. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  SettingsException(String message) {
    super(message);
  }
}

package dev.holdfire;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a tool whose write lost to a newer version. Nothing was changed, yet retry libraries
 * are stopped, because the same write would lose again: the caller reconciles and makes a new call.
 */
public class VersionConflictException extends NotAppliedException {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable Object currentVersion;
  private final transient @Nullable Object currentState;

  /** With a message that names the current version and leaves the state out. */
  public VersionConflictException(@Nullable Object currentVersion, @Nullable Object currentState) {
    this(
        "Nothing was changed: the record is now at version " + currentVersion + ".",
        currentVersion,
        currentState);
  }

  /** With the tool's own message. */
  public VersionConflictException(
      @Nullable String message, @Nullable Object currentVersion, @Nullable Object currentState) {
    super(message);
    this.currentVersion = currentVersion;
    this.currentState = currentState;
  }

  /** The version that the far side holds now. Null after Java serialization. */
  public @Nullable Object currentVersion() {
    return currentVersion;
  }

  /** The state that the far side holds now. Null after Java serialization. */
  public @Nullable Object currentState() {
    return currentState;
  }
}

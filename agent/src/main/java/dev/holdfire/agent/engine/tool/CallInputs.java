package dev.holdfire.agent.engine.tool;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.heap.RecentObjects;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** The receiver and arguments of one call, which are let go of as soon as they can be. */
public final class CallInputs {
  private static final @Nullable Object[] NO_ARGUMENTS = {};

  private final RecentObjects recent;

  // Every call sets these, so they are not volatile. Another thread gets the call only after they
  // are set, and may at worst see them a moment after they were dropped.
  private @Nullable Object receiver;
  private @Nullable Object[] arguments;
  private @Nullable String callersKey;

  private volatile @Nullable WeakReference<Object> awaitedReceiver;
  private volatile @Nullable Held heldArguments;

  public CallInputs(@Nullable Object receiver, @Nullable Object[] arguments, RecentObjects recent) {
    this.receiver = receiver;
    this.arguments = arguments;
    this.recent = recent;
  }

  public @Nullable Object receiver() {
    WeakReference<Object> weak = awaitedReceiver;
    return weak != null ? weak.get() : receiver;
  }

  public @Nullable Object[] arguments() {
    return arguments;
  }

  /** Takes the key from the arguments. That may need a digest, and so may fail. */
  public void readKey(Tool tool) {
    callersKey = tool.callersKey(arguments);
  }

  public @Nullable String callersKey() {
    return callersKey;
  }

  /** The arguments as an explanation quotes them, for as long as there is room. */
  public Held heldArguments() {
    Held held = heldArguments;
    if (held == null) {
      Object[] given = arguments;
      held = given.length == 0 ? Held.NOTHING : recent.keep(given);
      heldArguments = held;
    }
    return held;
  }

  /** Keeps the receiver only weakly, since it may refer to a future that must be collectable. */
  public void beginWaiting() {
    awaitedReceiver = new WeakReference<>(receiver);
    drop();
  }

  /** A frame can outlive the body by far, and must not keep the application's objects. */
  public void drop() {
    receiver = null;
    arguments = NO_ARGUMENTS;
  }
}

package dev.holdfire.agent.engine.probe;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Probing;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Callers;
import dev.holdfire.agent.engine.frame.Carried;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.frame.ScopeFrame;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.log.Log;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that it takes to ask one call's probe later, as its own caller. It pins no class loader. */
final class Question {
  /** The question itself with its caller, and its entries in the maps that list it. */
  private static final int OWN_BYTES = 600;

  final Tool tool;
  final Digest key;
  final UUID id;

  private final Supplier<@Nullable ToolMethod> method;
  private final @Nullable WeakReference<Object> receiver;
  private final WeakReference<@Nullable ClassLoader> contextLoader;
  private final Caller caller;
  private final CallIdentity asCalled;
  private final List<Carried> carried;
  private Held arguments = Held.NOTHING;

  /** On the thread that makes the call, before its body. */
  Question(Call call, Digest key) {
    this.tool = call.tool();
    this.key = key;
    this.id = call.id();
    ToolMethod called = call.method();
    // A woven method lives as long as its class. Nobody else keeps a tool that is known by name.
    this.method = called.isKnownByName() ? () -> called : new WeakReference<>(called)::get;
    Object target = call.inputs().receiver();
    this.receiver = target == null ? null : new WeakReference<>(target);
    this.contextLoader = new WeakReference<>(Thread.currentThread().getContextClassLoader());
    this.caller = call.caller().frozen();
    this.asCalled = identityOf(call.inputs().arguments());
    this.carried = Callers.carry();
  }

  @Nullable Object receiver() {
    return receiver == null ? null : receiver.get();
  }

  /** Takes the arguments over, and returns the bytes that it then keeps. */
  long hold(Held given) {
    arguments = given;
    return OWN_BYTES + given.bytes() + carried.stream().mapToLong(Carried::hold).sum();
  }

  void release() {
    arguments.release();
    carried.forEach(Carried::release);
  }

  /** Returns whether to ask again later. */
  boolean ask(Probing probing, Entry inDoubt) {
    ToolMethod called = method.get();
    Object target = receiver();
    @Nullable Object[] given = arguments.as(Object[].class);
    if (called == null || given == null || (receiver != null && target == null)) {
      return giveUp("its arguments or its object are not held any more");
    }
    if (!isAsCalled(given)) {
      return giveUp("its arguments have been changed since");
    }
    Thread self = Thread.currentThread();
    ClassLoader own = self.getContextClassLoader();
    Deque<Runnable> undo = new ArrayDeque<>();
    try {
      self.setContextClassLoader(contextLoader.get());
      for (Carried value : carried) {
        Runnable leave = value.enter();
        if (leave == null) {
          return giveUp("its user is not held any more");
        }
        undo.push(leave);
      }
      Frame frame = ScopeFrame.handingDown(null, caller);
      Probing.Later later = new Probing.Later(called, tool, target, given, key, inDoubt);
      return !Frames.call(frame, () -> probing.settleLater(later, () -> isAsCalled(given)));
    } finally {
      undo.forEach(Runnable::run);
      self.setContextClassLoader(own);
    }
  }

  /** An application may reuse an argument, and the probe would then look for another write. */
  private boolean isAsCalled(@Nullable Object[] given) {
    return identityOf(given).equals(asCalled);
  }

  private CallIdentity identityOf(@Nullable Object[] given) {
    return CallIdentity.of("", Origin.NO_USER, tool, tool.callersKey(given), null, given);
  }

  boolean giveUp(String why) {
    Log.warn(
        "unprobed " + tool.name(),
        () ->
            "%s (invocation %s) is not probed in the background: %s. A repeat still asks the probe."
                .formatted(tool.name(), id, why));
    return false;
  }
}

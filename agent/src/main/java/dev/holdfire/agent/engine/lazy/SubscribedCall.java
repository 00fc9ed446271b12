package dev.holdfire.agent.engine.lazy;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Calls;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Pending;
import dev.holdfire.agent.engine.signal.Relay;
import dev.holdfire.agent.engine.signal.SubscriptionBoundary;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One subscription to a lazy tool's value. It is settled before the subscriber hears its end. */
final class SubscribedCall extends SubscriptionBoundary {
  /** A longer stream is not kept for replay. */
  private static final int MAX_ITEMS = 10_000;

  private final Calls calls;
  private final Call call;
  private final boolean isSingle;
  private final boolean storesList;

  /** The items so far, or null if they are not to be replayed. Signals come one at a time. */
  private @Nullable List<@Nullable Object> items;

  private volatile boolean gaveItem;

  SubscribedCall(
      Calls calls, Call call, @Nullable Frame outside, boolean isSingle, boolean storesList) {
    super(call, outside, Reach.ITEMS);
    this.calls = calls;
    this.call = call;
    this.isSingle = isSingle;
    this.storesList = storesList;
    this.items = storesList && call.mayBeReplayed() ? new ArrayList<>() : null;
  }

  void start(Relay relay, Object source) {
    calls.await(call, new Silence(relay, calls, call));
    relay.open(this, source);
  }

  @Override
  protected Telemetry.@Nullable Scope spanGoingUp() {
    Telemetry.Span span = call.span();
    return span == null ? null : span.makeCurrent();
  }

  /** A source may signal inside its span, and what follows is not the tool's. */
  @Override
  protected Telemetry.@Nullable Scope spanGoingDown() {
    Telemetry.Span span = call.span();
    return span == null ? null : span.stepOut();
  }

  @Override
  protected void item(@Nullable Object item) {
    if (!gaveItem) {
      gaveItem = true;
    }
    if (items != null && items.size() == MAX_ITEMS) {
      items = null;
    } else if (items != null) {
      items.add(item);
    }
    if (isSingle) {
      succeed(item);
    }
  }

  @Override
  protected boolean completed() {
    succeed(null);
    return true;
  }

  @Override
  protected void failed(Throwable error, Runnable delivery) {
    threw(error);
    delivery.run();
  }

  /** A reader that takes the first few items has had no failure. */
  @Override
  protected void cancelled() {
    if (gaveItem && !call.tool().isWrite()) {
      calls.settle(call, LazyType.NO_RESULT, null);
    } else if (!call.isClosed()) {
      calls.settle(call, null, new CancellationException("The subscription was cancelled"));
    }
  }

  @Override
  protected void threw(Throwable error) {
    calls.settle(call, null, Errors.unwrap(error));
  }

  private void succeed(@Nullable Object onlyItem) {
    if (call.isClosed()) {
      return;
    }
    // A later call that is declared to return any object would give it out unwrapped.
    boolean isErased = call.method().hidesLazyType();
    Object result = storesList ? items : onlyItem;
    calls.settle(
        call, isErased || (storesList && items == null) ? LazyType.NO_RESULT : result, null);
  }

  /** Once nothing refers to the relay, no signal can come. */
  private static final class Silence extends Pending<Relay> {
    private final Calls calls;
    private final Call call;

    Silence(Relay relay, Calls calls, Call call) {
      super(relay);
      this.calls = calls;
      this.call = call;
    }

    @Override
    protected void collected() {
      calls.settle(
          call, null, new CancellationException("The subscription was collected while open"));
    }
  }
}

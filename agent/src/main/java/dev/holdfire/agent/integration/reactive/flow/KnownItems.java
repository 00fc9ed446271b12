package dev.holdfire.agent.integration.reactive.flow;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A subscription to a list, which gives its items as they are asked for. */
final class KnownItems implements Flow.Subscription {
  private final Flow.Subscriber<Object> subscriber;
  private final Iterator<?> items;
  private final AtomicLong demand = new AtomicLong();

  /** Calls of {@link #drain} that are not served yet. Only the first of them gives signals. */
  private final AtomicInteger pending = new AtomicInteger(1);

  private volatile @Nullable Throwable error;
  private volatile boolean isOver;

  KnownItems(Flow.Subscriber<Object> subscriber, List<?> items) {
    this.subscriber = subscriber;
    this.items = items.iterator();
  }

  void start() {
    subscriber.onSubscribe(this);
    drain();
  }

  void fail(Throwable failure) {
    error = failure;
    start();
  }

  @Override
  public void request(long count) {
    if (count <= 0) {
      error = new IllegalArgumentException("A request must be for at least one item");
    } else {
      demand.updateAndGet(known -> known + count < 0 ? Long.MAX_VALUE : known + count);
    }
    if (pending.getAndIncrement() == 0) {
      drain();
    }
  }

  @Override
  public void cancel() {
    isOver = true;
  }

  private void drain() {
    do {
      while (!isOver && error == null && items.hasNext() && demand.get() > 0) {
        demand.decrementAndGet();
        subscriber.onNext(items.next());
      }
      Throwable failure = error;
      if (!isOver && failure != null) {
        isOver = true;
        subscriber.onError(failure);
      } else if (!isOver && !items.hasNext()) {
        isOver = true;
        subscriber.onComplete();
      }
    } while (pending.decrementAndGet() != 0);
  }
}

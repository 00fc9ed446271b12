package dev.holdfire.agent.integration.reactive.mutiny;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.operators.AbstractMulti;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import io.smallrye.mutiny.subscription.UniSubscriber;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Mutiny's lazy types. Only advice can use them, since only it sees the library. */
public enum MutinyType implements LazyType {
  UNI,
  MULTI;

  private static final Pattern RESULTS =
      Pattern.compile("UniCreateFromKnownItem|(Empty|CollectionBased|IterableBased)Multi");
  private static final Pattern ERRORS = Pattern.compile("UniCreateFromKnownFailure|FailedMulti");

  @Override
  public boolean isSingle() {
    return this == UNI;
  }

  @Override
  public Object create(Consumer<Relay> onSubscribe) {
    return isSingle() ? new RelayedUni(onSubscribe) : new RelayedMulti(onSubscribe);
  }

  @Override
  public Object just(List<?> items) {
    if (!isSingle()) {
      return Multi.createFrom().iterable(items);
    }
    return items.isEmpty()
        ? Uni.createFrom().nullItem()
        : Uni.createFrom().<Object>item(items.get(0));
  }

  @Override
  public Object error(Throwable error) {
    return isSingle() ? Uni.createFrom().failure(error) : Multi.createFrom().failure(error);
  }

  @Override
  public Content contentOf(Object value) {
    return Content.byName(value, "io.smallrye.mutiny.", RESULTS, ERRORS);
  }

  static final class RelayedUni extends AbstractUni<Object> {
    final Consumer<Relay> onSubscribe;

    RelayedUni(Consumer<Relay> onSubscribe) {
      this.onSubscribe = onSubscribe;
    }

    @Override
    public void subscribe(UniSubscriber<? super Object> subscriber) {
      onSubscribe.accept(new UniRelay(subscriber));
    }
  }

  private static final class RelayedMulti extends AbstractMulti<Object> {
    private final Consumer<Relay> onSubscribe;

    RelayedMulti(Consumer<Relay> onSubscribe) {
      this.onSubscribe = onSubscribe;
    }

    @Override
    public void subscribe(MultiSubscriber<? super Object> subscriber) {
      onSubscribe.accept(new MultiRelay(subscriber));
    }
  }
}

package dev.holdfire.agent.integration.reactive.rxjava;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** RxJava's lazy types. Only advice can use them, since only it sees the library. */
public enum RxType implements LazyType {
  FLOWABLE,
  OBSERVABLE,
  SINGLE,
  MAYBE,
  COMPLETABLE;

  private static final Pattern RESULTS =
      Pattern.compile("[A-Z][a-z]+(Just|Empty|FromArray|FromIterable|FromCompletionStage)");
  private static final Pattern ERRORS = Pattern.compile("[A-Z][a-z]+Error");

  @Override
  public boolean isSingle() {
    return this != FLOWABLE && this != OBSERVABLE;
  }

  @Override
  public boolean canBeEmpty() {
    return this != SINGLE;
  }

  @Override
  public Object create(Consumer<Relay> onSubscribe) {
    return RxValues.create(this, onSubscribe);
  }

  @Override
  public Object just(List<?> items) {
    return switch (this) {
      case FLOWABLE -> Flowable.fromIterable(items);
      case OBSERVABLE -> Observable.fromIterable(items);
      case SINGLE -> Single.just(items.get(0));
      case MAYBE -> items.isEmpty() ? Maybe.empty() : Maybe.just(items.get(0));
      case COMPLETABLE -> Completable.complete();
    };
  }

  @Override
  public Object error(Throwable error) {
    return switch (this) {
      case FLOWABLE -> Flowable.error(error);
      case OBSERVABLE -> Observable.error(error);
      case SINGLE -> Single.error(error);
      case MAYBE -> Maybe.error(error);
      case COMPLETABLE -> Completable.error(error);
    };
  }

  @Override
  public Content contentOf(Object value) {
    return Content.byName(value, "io.reactivex.", RESULTS, ERRORS);
  }
}

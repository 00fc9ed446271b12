package dev.holdfire.agent.integration.reactive.rxjava;

import dev.holdfire.agent.engine.signal.Relay;
import io.reactivex.rxjava3.core.CompletableObserver;
import io.reactivex.rxjava3.core.CompletableSource;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.MaybeSource;
import io.reactivex.rxjava3.core.ObservableSource;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.core.SingleSource;
import io.reactivex.rxjava3.disposables.Disposable;
import org.jspecify.annotations.Nullable;

/** The relays for the types without back-pressure. */
@SuppressWarnings("NullAway") // A fused source signals null, and signals follow onSubscribe.
abstract class ObserverRelay extends Relay implements Disposable {
  private @Nullable Disposable source;

  public void onSubscribe(Disposable subscription) {
    source = subscription;
    receiveSubscription();
  }

  public void onSuccess(Object item) {
    receiveOnlyItem(item);
  }

  @Override
  public void dispose() {
    cancel();
  }

  @Override
  public boolean isDisposed() {
    return source.isDisposed();
  }

  @Override
  protected void passSubscription(boolean throughRelay) {
    pass(throughRelay ? this : source);
  }

  @Override
  protected void passCancel() {
    if (source != null) {
      source.dispose();
    }
  }

  abstract void pass(Disposable subscription);

  static final class OfObservable extends ObserverRelay implements Observer<Object> {
    private final Observer<Object> observer;

    OfObservable(Observer<Object> observer) {
      this.observer = observer;
    }

    @Override
    protected void subscribeTo(Object source) {
      ((ObservableSource<?>) source).subscribe(this);
    }

    @Override
    void pass(Disposable subscription) {
      observer.onSubscribe(subscription);
    }

    @Override
    protected void passItem(@Nullable Object item) {
      observer.onNext(item);
    }

    @Override
    protected void passCompletion() {
      observer.onComplete();
    }

    @Override
    protected void passError(Throwable error) {
      observer.onError(error);
    }
  }

  static final class OfSingle extends ObserverRelay implements SingleObserver<Object> {
    private final SingleObserver<Object> observer;

    OfSingle(SingleObserver<Object> observer) {
      this.observer = observer;
    }

    @Override
    protected void subscribeTo(Object source) {
      ((SingleSource<?>) source).subscribe(this);
    }

    @Override
    void pass(Disposable subscription) {
      observer.onSubscribe(subscription);
    }

    @Override
    protected void passItem(@Nullable Object item) {
      observer.onSuccess(item);
    }

    @Override
    protected void passError(Throwable error) {
      observer.onError(error);
    }
  }

  static final class OfMaybe extends ObserverRelay implements MaybeObserver<Object> {
    private final MaybeObserver<Object> observer;

    OfMaybe(MaybeObserver<Object> observer) {
      this.observer = observer;
    }

    @Override
    protected void subscribeTo(Object source) {
      ((MaybeSource<?>) source).subscribe(this);
    }

    @Override
    void pass(Disposable subscription) {
      observer.onSubscribe(subscription);
    }

    @Override
    protected void passItem(@Nullable Object item) {
      observer.onSuccess(item);
    }

    @Override
    protected void passCompletion() {
      observer.onComplete();
    }

    @Override
    protected void passError(Throwable error) {
      observer.onError(error);
    }
  }

  static final class OfCompletable extends ObserverRelay implements CompletableObserver {
    private final CompletableObserver observer;

    OfCompletable(CompletableObserver observer) {
      this.observer = observer;
    }

    @Override
    protected void subscribeTo(Object source) {
      ((CompletableSource) source).subscribe(this);
    }

    @Override
    void pass(Disposable subscription) {
      observer.onSubscribe(subscription);
    }

    @Override
    protected void passCompletion() {
      observer.onComplete();
    }

    @Override
    protected void passError(Throwable error) {
      observer.onError(error);
    }
  }
}

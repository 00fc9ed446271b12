package dev.holdfire.agent.integration.client.retrofit;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.Request;
import okio.Timeout;
import org.jspecify.annotations.Nullable;
import retrofit2.Call;
import retrofit2.Callback;
import retrofit2.Response;

/** What a tool's caller gets. To execute or enqueue it, or a clone of it, is an attempt. */
final class GuardedCall implements Call<Object> {
  private final Consumer<Relay> onSubscribe;
  private final Supplier<Object> body;
  private final AtomicBoolean isExecuted = new AtomicBoolean();

  /** Null for as long as the tool's body is held back. */
  private volatile @Nullable Call<Object> own;

  private volatile boolean isCanceled;

  GuardedCall(Consumer<Relay> onSubscribe, @Nullable Call<Object> own, Supplier<Object> body) {
    this.onSubscribe = onSubscribe;
    this.own = own;
    this.body = body;
  }

  @Override
  public Response<Object> execute() throws IOException {
    Execution execution = new Execution(null);
    execution.begin();
    Throwable error = execution.error;
    if (error != null) {
      throw GuardedCall.<IOException>asIs(error);
    }
    return Objects.requireNonNull(execution.response);
  }

  @Override
  public void enqueue(Callback<Object> callback) {
    new Execution(Objects.requireNonNull(callback, "callback == null")).begin();
  }

  @Override
  public boolean isExecuted() {
    Call<Object> call = own;
    return isExecuted.get() || (call != null && call.isExecuted());
  }

  @Override
  public void cancel() {
    isCanceled = true;
    Call<Object> call = own;
    if (call != null) {
      call.cancel();
    }
  }

  @Override
  public boolean isCanceled() {
    Call<Object> call = own;
    return isCanceled || (call != null && call.isCanceled());
  }

  @Override
  public Call<Object> clone() {
    Call<Object> call = own;
    return new GuardedCall(onSubscribe, call == null ? null : call.clone(), body);
  }

  @Override
  public Request request() {
    return described().request();
  }

  @Override
  public Timeout timeout() {
    return described().timeout();
  }

  /** Callers log the request of a call that has failed, so a refused one must have it too. */
  private Call<Object> described() {
    Call<Object> call = own;
    Object given = call != null ? call : body.get();
    if (given instanceof RetrofitType.Known failed) {
      throw GuardedCall.<RuntimeException>asIs(Objects.requireNonNull(failed.error()));
    }
    return adopt(given);
  }

  @SuppressWarnings("unchecked")
  private synchronized Call<Object> adopt(Object source) {
    Call<Object> call = Objects.requireNonNullElse(own, (Call<Object>) source);
    own = call;
    if (isCanceled) {
      call.cancel();
    }
    return call;
  }

  @SuppressWarnings("unchecked")
  private static <E extends Throwable> RuntimeException asIs(Throwable error) throws E {
    throw (E) error;
  }

  private final class Execution extends Relay implements Callback<Object> {
    /** Null if the caller waits. */
    private final @Nullable Callback<Object> callback;

    @Nullable Response<Object> response;
    @Nullable Throwable error;

    Execution(@Nullable Callback<Object> callback) {
      this.callback = callback;
    }

    void begin() {
      if (isExecuted() || isExecuted.getAndSet(true)) {
        throw new IllegalStateException("Already executed.");
      }
      if (isCanceled) {
        passError(new IOException("Canceled"));
      } else {
        onSubscribe.accept(this);
      }
    }

    @Override
    protected void subscribeTo(Object source) {
      if (source instanceof RetrofitType.Known known) {
        end(known.response(), known.error());
      } else if (callback != null) {
        adopt(source).enqueue(this);
      } else {
        executeNow(adopt(source));
      }
    }

    private void executeNow(Call<Object> call) {
      try {
        end(call.execute(), null);
      } catch (IOException failure) {
        end(null, failure);
      }
    }

    @Override
    public void onResponse(Call<Object> call, Response<Object> answer) {
      end(answer, null);
    }

    @Override
    public void onFailure(Call<Object> call, Throwable failure) {
      end(null, failure);
    }

    private void end(@Nullable Response<Object> answer, @Nullable Throwable failure) {
      if (answer == null) {
        onError(Objects.requireNonNull(failure));
        return;
      }
      response = answer;
      boolean isReadOnce = answer.body() instanceof AutoCloseable || answer.errorBody() != null;
      receiveOnlyItem(isReadOnce ? LazyType.NO_RESULT : answer);
    }

    @Override
    protected void passItem(@Nullable Object stored) {
      if (callback != null) {
        callback.onResponse(GuardedCall.this, Objects.requireNonNull(response));
      }
    }

    @Override
    protected void passError(Throwable failure) {
      error = failure;
      if (callback != null) {
        callback.onFailure(GuardedCall.this, failure);
      }
    }

    @Override
    protected void passSubscription(boolean throughRelay) {}

    @Override
    protected void passCancel() {}
  }
}

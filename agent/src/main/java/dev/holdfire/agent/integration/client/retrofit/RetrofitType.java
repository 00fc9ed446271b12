package dev.holdfire.agent.integration.client.retrofit;

import dev.holdfire.agent.engine.signal.LazyType;
import dev.holdfire.agent.engine.signal.Relay;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import retrofit2.Call;
import retrofit2.Response;

/** Retrofit's {@code Call}. Its one item is the response, whatever the status. */
public enum RetrofitType implements LazyType {
  CALL;

  /** A replay or a refusal, for which no request is sent. */
  record Known(@Nullable Response<Object> response, @Nullable Throwable error) {}

  @Override
  public boolean isSingle() {
    return true;
  }

  @Override
  public boolean canBeEmpty() {
    return false;
  }

  @Override
  public Object create(Consumer<Relay> onSubscribe) {
    return createForTool(
        onSubscribe, null, () -> error(new IllegalStateException("It has no request yet.")));
  }

  @Override
  @SuppressWarnings("unchecked")
  public Object createForTool(
      Consumer<Relay> onSubscribe, @Nullable Object source, Supplier<Object> body) {
    return new GuardedCall(onSubscribe, (Call<Object>) source, body);
  }

  /** A probe may give the body alone. */
  @Override
  @SuppressWarnings("unchecked")
  public Object just(List<?> items) {
    Object item = items.get(0);
    return new Known(
        item instanceof Response<?> whole ? (Response<Object>) whole : Response.success(item),
        null);
  }

  @Override
  public Object error(Throwable error) {
    return new Known(null, error);
  }

  @Override
  public Content contentOf(Object value) {
    return value instanceof Call<?> call && call.isExecuted() ? Content.RESULT : Content.WORK;
  }
}

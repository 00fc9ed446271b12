package dev.holdfire.agent.integration.client.http.jdk;

import dev.holdfire.agent.engine.send.HttpSend;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/** Reports a body that breaks off, which may be long after the response was handed over. */
final class WatchedBody<T> implements BodySubscriber<T> {
  private final BodySubscriber<T> body;
  private final HttpSend send;
  private volatile boolean isUnwanted;

  WatchedBody(BodySubscriber<T> body, HttpSend send) {
    this.body = body;
    this.send = send;
  }

  @Override
  public CompletionStage<T> getBody() {
    return body.getBody();
  }

  @Override
  public void onSubscribe(Flow.Subscription subscription) {
    body.onSubscribe(
        new Flow.Subscription() {
          @Override
          public void request(long count) {
            subscription.request(count);
          }

          @Override
          public void cancel() {
            isUnwanted = true;
            subscription.cancel();
          }
        });
  }

  @Override
  public void onNext(List<ByteBuffer> bytes) {
    body.onNext(bytes);
  }

  @Override
  public void onError(Throwable error) {
    if (!isUnwanted) {
      send.failed(error);
    }
    body.onError(error);
  }

  @Override
  public void onComplete() {
    body.onComplete();
  }
}

package dev.holdfire.agent.integration.client.http.jdk;

import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.send.HttpSend;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/**
 * Reports a body that breaks off, which may be long after the response was handed over. The
 * subscriber runs where the request was made, so that a file which it writes is a trace of that
 * call.
 */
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
    Flow.Subscription watched =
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
        };
    Frames.run(send.surroundings(), () -> body.onSubscribe(watched));
  }

  @Override
  public void onNext(List<ByteBuffer> bytes) {
    Frames.run(send.surroundings(), () -> body.onNext(bytes));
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
    Frames.run(send.surroundings(), body::onComplete);
  }
}

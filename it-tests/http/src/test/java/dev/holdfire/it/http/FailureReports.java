package dev.holdfire.it.http;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChainHandler;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;

/**
 * Fixes how often Apache's async client hears that an exchange has failed.
 *
 * <p>The thread that queues a request looks afterwards whether the connection is closed. If the
 * server has read the request and hung up by then, that thread and the dispatcher both report a
 * failure. The client starts a retry for each, and the two fight over one connection.
 */
final class FailureReports implements AsyncExecCallback {
  private final AsyncExecCallback above;
  private final int times;
  private final AtomicBoolean hasFailed = new AtomicBoolean();

  private FailureReports(AsyncExecCallback above, int times) {
    this.above = above;
    this.times = times;
  }

  static AsyncExecChainHandler exactly(int times) {
    return (request, body, scope, chain, callback) ->
        chain.proceed(request, body, scope, new FailureReports(callback, times));
  }

  @Override
  public void failed(Exception error) {
    if (!hasFailed.getAndSet(true)) {
      for (int report = 0; report < times; report++) {
        above.failed(error);
      }
    }
  }

  @Override
  public AsyncDataConsumer handleResponse(HttpResponse response, EntityDetails entity)
      throws HttpException, IOException {
    return above.handleResponse(response, entity);
  }

  @Override
  public void handleInformationResponse(HttpResponse response) throws HttpException, IOException {
    above.handleInformationResponse(response);
  }

  @Override
  public void completed() {
    above.completed();
  }
}

package dev.holdfire.agent.integration.client.http.apache5;

import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpBody.Source;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.Sends;
import dev.holdfire.agent.integration.client.http.WatchedStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.asm.Advice.AssignReturned.ToArguments.ToArgument;
import org.apache.hc.client5.http.async.AsyncExecCallback;
import org.apache.hc.client5.http.async.AsyncExecChain;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpMessage;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.nio.AsyncDataConsumer;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.nio.RequestChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.TimeValue;
import org.jspecify.annotations.Nullable;

/** The classic client works on its caller's thread. An async request is known by its future. */
final class Apache5Advice {
  private static final String STREAM_RESET = "org.apache.hc.core5.http2.H2StreamResetException";

  private Apache5Advice() {}

  static boolean retries(boolean clientWould, Object exec) {
    return Sends.mayResend(clientWould);
  }

  static void sendRequest(
      RequestChannel channel,
      HttpRequest request,
      EntityDetails entity,
      HttpContext context,
      Object handler)
      throws HttpException, IOException {
    HttpSend send = Sends.of(request);
    if (send != null) {
      if (!send.mayGoOut(request.getMethod(), key(request))) {
        throw send.refusal();
      } else if (entity instanceof SentProducer producer) {
        producer.announce(send, request.getMethod(), key(request));
      } else {
        send.carries(request.getMethod(), key(request), HttpBody.none());
      }
      goesOut(send, request);
    }
    channel.sendRequest(request, entity, context);
  }

  private static @Nullable HttpSend create(
      @Nullable HttpHost target, @Nullable HttpRequest request) {
    if (request == null || !SendFrames.isInsideWrite()) {
      return null;
    }
    String origin =
        request.getAuthority() != null || target == null
            ? Objects.requireNonNullElse(request.getScheme(), "http")
                + "://"
                + request.getAuthority()
            : target.toURI();
    String url = origin + Objects.requireNonNullElse(request.getPath(), "/");
    return Installed.engine()
        .clients()
        .http("apache-httpclient", request.getMethod(), url, key(request));
  }

  /** Returns the names of the headers that it has set. */
  private static Set<String> goesOut(HttpSend send, HttpRequest request) throws IOException {
    Map<String, String> headers = send.sendingUnlessStopped(request.getMethod(), key(request));
    headers.forEach(request::setHeader);
    return headers.keySet();
  }

  private static @Nullable HttpSend boundUnlessTunnel(HttpRequest request) {
    HttpSend send = Sends.current();
    return send == null || request.getMethod().equals("CONNECT") ? null : send;
  }

  private static @Nullable String key(HttpRequest request) {
    return header(request, HttpSend.KEY_HEADER);
  }

  private static @Nullable String header(HttpMessage message, String name) {
    Header header = message.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  static final class Execute {
    private Execute() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.Argument(0) @Nullable HttpHost target,
        @Advice.Argument(1) @Nullable HttpRequest request) {
      return Sends.bind(create(target, request));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object earlier, @Advice.Thrown @Nullable Throwable error) {
      Sends.unbind(earlier, error);
    }
  }

  static final class Wire {
    private Wire() {}

    /** Returns the answer to give instead, or else the names of the headers that it has set. */
    @Advice.OnMethodEnter(inline = false, skipOn = ClassicHttpResponse.class)
    static @Nullable Object enter(@Advice.Argument(0) ClassicHttpRequest request)
        throws IOException {
      HttpSend send = boundUnlessTunnel(request);
      if (send == null) {
        return null;
      }
      HttpEntity entity = request.getEntity();
      Source instead;
      try {
        instead = SentEntity.bodyOf(entity).announce(send, request.getMethod(), key(request));
      } catch (IOException refusal) {
        if (send.statusInstead() == 0) {
          throw refusal;
        }
        ClassicHttpResponse answer = new BasicClassicHttpResponse(send.statusInstead());
        answer.setEntity(new ByteArrayEntity(new byte[0], null));
        return answer;
      }
      Set<String> added = goesOut(send, request);
      if (instead != null) {
        request.setEntity(new SentEntity(entity, instead));
      }
      return added;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @AssignReturned.ToReturned
    static @Nullable ClassicHttpResponse exit(
        @Advice.Argument(0) ClassicHttpRequest request,
        @Advice.Enter @Nullable Object entered,
        @Advice.Return @Nullable ClassicHttpResponse response,
        @Advice.Thrown @Nullable Throwable error) {
      HttpSend send = boundUnlessTunnel(request);
      if (send == null || !(entered instanceof Set<?> added)) {
        return entered instanceof ClassicHttpResponse repeated ? repeated : null;
      }
      // The minimal client sends the application's own object, which another call may use again.
      added.forEach(name -> request.removeHeaders((String) name));
      if (request.getEntity() instanceof SentEntity sent) {
        request.setEntity(sent.original);
      }
      if (error != null) {
        send.failed(error);
      } else if (response != null) {
        send.answered(response.getCode(), header(response, HttpSend.REFUSAL_HEADER));
        if (response.getEntity() != null) {
          response.setEntity(new WatchedEntity(response.getEntity(), send));
        }
      }
      return null;
    }
  }

  private static final class WatchedEntity extends HttpEntityWrapper {
    private final HttpSend send;

    WatchedEntity(HttpEntity entity, HttpSend send) {
      super(entity);
      this.send = send;
    }

    @Override
    public WatchedStream getContent() throws IOException {
      return new WatchedStream(super.getContent(), send);
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      getContent().drainTo(out);
    }
  }

  /** Every connection manager asks this as it hands out a pooled connection. */
  static final class Validation {
    private Validation() {}

    @Advice.OnMethodExit(inline = false)
    @AssignReturned.ToReturned
    static @Nullable TimeValue exit() {
      return Sends.needsLiveConnection() ? TimeValue.ZERO_MILLISECONDS : null;
    }
  }

  static final class AsyncExecute {
    private AsyncExecute() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(
        @Advice.Argument(0) HttpRequest request, @Advice.Argument(2) AsyncExecChain.Scope scope) {
      // Some versions come here again for a retry.
      if (scope.execCount.get() == 1) {
        Sends.tag(scope.cancellableDependency, create(null, request));
      }
      return Sends.bind(Sends.of(scope.cancellableDependency));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object earlier, @Advice.Thrown @Nullable Throwable error) {
      Sends.unbind(earlier, error);
    }
  }

  /** Every answer and failure passes this step, on its way up to the retries. */
  static final class AsyncConnect {
    private AsyncConnect() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(4))
    static @Nullable AsyncExecCallback enter(
        @Advice.Argument(2) AsyncExecChain.Scope scope,
        @Advice.Argument(4) AsyncExecCallback callback) {
      HttpSend send = Sends.of(scope.cancellableDependency);
      return send == null ? null : new WatchedCallback(callback, send);
    }
  }

  /** The last step. Its request is a copy for this one sending. */
  static final class AsyncMain {
    private AsyncMain() {}

    @Advice.OnMethodEnter(inline = false)
    @AssignReturned.ToArguments(@ToArgument(1))
    static @Nullable AsyncEntityProducer enter(
        @Advice.Argument(0) HttpRequest request,
        @Advice.Argument(1) @Nullable AsyncEntityProducer body,
        @Advice.Argument(2) AsyncExecChain.Scope scope) {
      HttpSend send = Sends.of(scope.cancellableDependency);
      Sends.tag(request, send);
      return send == null || body == null ? null : new SentProducer(body);
    }
  }

  static final class AsyncDecision {
    private AsyncDecision() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.FieldValue("val$scope") AsyncExecChain.Scope scope) {
      return Sends.bind(Sends.of(scope.cancellableDependency));
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object earlier) {
      Sends.unbind(earlier);
    }
  }

  private record WatchedCallback(AsyncExecCallback above, HttpSend send)
      implements AsyncExecCallback {
    @Override
    public AsyncDataConsumer handleResponse(HttpResponse response, EntityDetails entity)
        throws HttpException, IOException {
      send.answered(response.getCode(), header(response, HttpSend.REFUSAL_HEADER));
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

    @Override
    public void failed(Exception error) {
      boolean isRefused =
          error.getClass().getName().equals(STREAM_RESET)
              && Objects.equals(Classes.readField(error, "code"), Sends.REFUSED_STREAM);
      if (isRefused) {
        send.unprocessed(error);
      } else {
        send.failed(error);
      }
      above.failed(error);
    }
  }
}

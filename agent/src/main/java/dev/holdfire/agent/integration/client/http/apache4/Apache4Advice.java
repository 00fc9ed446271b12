package dev.holdfire.agent.integration.client.http.apache4;

import dev.holdfire.agent.engine.send.HttpBody;
import dev.holdfire.agent.engine.send.HttpBody.Source;
import dev.holdfire.agent.engine.send.HttpSend;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.Sends;
import dev.holdfire.agent.integration.client.http.WatchedStream;
import dev.holdfire.agent.integration.client.http.WrittenBody;
import java.io.IOException;
import java.io.OutputStream;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpMessage;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.HttpVersion;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.entity.HttpEntityWrapper;
import org.apache.http.message.BasicHttpResponse;
import org.jspecify.annotations.Nullable;

/** The classic client works on its caller's thread. An async request is known by its handler. */
final class Apache4Advice {
  private Apache4Advice() {}

  static boolean retries(boolean clientWould, Object exec) {
    return Sends.mayResend(clientWould);
  }

  static boolean checksConnection(boolean isConfigured, Object exec) {
    return isConfigured || Sends.needsLiveConnection();
  }

  private static @Nullable HttpSend create(
      @Nullable HttpHost target, @Nullable HttpRequest request) {
    if (request == null || !SendFrames.isInsideWrite()) {
      return null;
    }
    String uri = request.getRequestLine().getUri();
    String url = target != null && uri.startsWith("/") ? target.toURI() + uri : uri;
    return Installed.engine()
        .clients()
        .http("apache-httpclient", method(request), url, key(request));
  }

  private static void goesOut(HttpSend send, HttpRequest request) throws IOException {
    send.sendingUnlessStopped(method(request), key(request)).forEach(request::setHeader);
  }

  private static @Nullable HttpEntity entityOf(HttpRequest request) {
    return request instanceof HttpEntityEnclosingRequest enclosing ? enclosing.getEntity() : null;
  }

  private static boolean opensTunnel(HttpRequest request) {
    return method(request).equals("CONNECT");
  }

  private static String method(HttpRequest request) {
    return request.getRequestLine().getMethod();
  }

  private static @Nullable String key(HttpRequest request) {
    return header(request, HttpSend.KEY_HEADER);
  }

  private static void answered(HttpSend send, HttpResponse response) {
    send.answered(
        response.getStatusLine().getStatusCode(), header(response, HttpSend.REFUSAL_HEADER));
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

    /** Returns the answer to give instead of sending the request, if any. */
    @Advice.OnMethodEnter(inline = false, skipOn = Advice.OnNonDefaultValue.class)
    static @Nullable HttpResponse enter(@Advice.Argument(0) HttpRequest request)
        throws IOException {
      HttpSend send = Sends.current();
      if (send == null || opensTunnel(request)) {
        return null;
      }
      HttpEntity entity = entityOf(request);
      Source instead;
      try {
        instead = SentEntity.bodyOf(entity).announce(send, method(request), key(request));
      } catch (IOException refusal) {
        if (send.statusInstead() == 0) {
          throw refusal;
        }
        HttpResponse answer = new BasicHttpResponse(HttpVersion.HTTP_1_1, send.statusInstead(), "");
        answer.setEntity(new ByteArrayEntity(new byte[0]));
        return answer;
      }
      goesOut(send, request);
      if (entity != null && instead != null) {
        ((HttpEntityEnclosingRequest) request).setEntity(new SentEntity(entity, instead));
      }
      return null;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    @AssignReturned.ToReturned
    static @Nullable HttpResponse exit(
        @Advice.Argument(0) HttpRequest request,
        @Advice.Enter @Nullable HttpResponse repeated,
        @Advice.Return @Nullable HttpResponse response,
        @Advice.Thrown @Nullable Throwable error) {
      HttpSend send = Sends.current();
      if (send == null || opensTunnel(request)) {
        return null;
      }
      if (entityOf(request) instanceof SentEntity sent) {
        ((HttpEntityEnclosingRequest) request).setEntity(sent.original);
      }
      if (error != null) {
        send.failed(error);
      } else if (response != null) {
        answered(send, response);
        if (response.getEntity() != null) {
          response.setEntity(new WatchedEntity(response.getEntity(), send));
        }
      }
      return repeated;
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

  static final class AsyncCreated {
    private AsyncCreated() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(
        @Advice.Argument(0) @Nullable HttpHost target,
        @Advice.Argument(1) HttpRequest request,
        @Advice.Argument(3) Object handler) {
      Sends.tag(handler, create(target, request));
    }
  }

  static final class AsyncHead {
    private AsyncHead() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.Argument(1) Object handler, @Advice.Return HttpRequest request)
        throws IOException {
      HttpSend send = Sends.of(handler);
      if (send != null && !opensTunnel(request)) {
        // This client does not let an entity write itself, so only a repeatable one can be read.
        WrittenBody body = SentEntity.bodyOf(entityOf(request));
        if (body.kind() != WrittenBody.Kind.ONE_SHOT) {
          send.carries(method(request), key(request), HttpBody.stored(body.length(), body.bytes()));
        }
        goesOut(send, request);
      }
    }
  }

  static final class AsyncAnswer {
    private AsyncAnswer() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object handler, @Advice.Argument(0) HttpResponse response) {
      HttpSend send = Sends.of(handler);
      // Before the request has gone out, the answer is a proxy's.
      if (send != null && !send.isUntouched()) {
        answered(send, response);
      }
    }
  }

  static final class AsyncFailure {
    private AsyncFailure() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object handler, @Advice.Argument(0) Exception error) {
      HttpSend send = Sends.of(handler);
      if (send != null) {
        send.failed(error);
      }
    }
  }
}

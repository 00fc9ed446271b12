package dev.holdfire.agent.integration.client.service.elasticsearch;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.SendNature;
import dev.holdfire.agent.engine.send.Operation;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendContext;
import dev.holdfire.agent.engine.send.SendFrames;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.http.Members;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * One request inside a write, over all its nodes. Apache's client reports each sending as a layer,
 * and runs the callbacks in these frames.
 */
final class NodeAdvice {
  private static final String SOURCE = "elasticsearch";

  /** By the first part of the path that begins with an underscore, which names the API. */
  private static final Pattern READS =
      Pattern.compile(
          "(/[^_/][^/]*)*/_(analyze|async_search|count|eql|explain|field_caps|knn_search|mget"
              + "|msearch|mtermvectors|mvt|pit|query|rank_eval|refresh|render|search|search_shards"
              + "|sql|terms_enum|termvectors|validate|plugins/_(ppl|sql))([/?].*)?");

  private final Send send;
  private final @Nullable Frame displaced;

  private NodeAdvice(Send send) {
    this.send = send;
    this.displaced = send.enterLayers();
  }

  static boolean goesOn(boolean hasNextNode, Object caller) {
    Send send = hasNextNode ? current() : null;
    return send == null ? hasNextNode : send.mayResendThroughLayers();
  }

  private static @Nullable Send current() {
    Send send = SendFrames.around(Frames.current());
    return send != null && send.source().equals(SOURCE) ? send : null;
  }

  private static @Nullable NodeAdvice begin(Object client, Object request) {
    SendContext origin = Installed.engine().clients().here();
    if (origin == null) {
      return null;
    }
    String method = (String) Members.read(request, "method");
    String path = ((String) Members.read(request, "endpoint")).replaceFirst("^/?", "/");
    // The first node stands for the cluster.
    Object node = ((List<?>) Objects.requireNonNull(Members.call(client, "getNodes"))).get(0);
    boolean isRead =
        READS.matcher(path.replaceFirst("^/_all/", "/")).matches() && !method.equals("PUT");
    Operation operation =
        Operation.ofService(isRead ? SendNature.HARMLESS : SendNature.WRITE, null);
    return new NodeAdvice(
        origin.request(SOURCE, method, Members.read(node, "host") + path, null, operation));
  }

  static final class Blocking {
    private Blocking() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.This Object client, @Advice.Argument(0) Object request) {
      return begin(client, request);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter @Nullable Object entered, @Advice.Thrown @Nullable Throwable error) {
      if (entered instanceof NodeAdvice request) {
        request.send.leaveLayers(request.displaced);
        request.send.closeAfterLayers(error);
      }
    }
  }

  static final class Async {
    private Async() {}

    @Advice.OnMethodEnter(inline = false)
    static @Nullable Object enter(@Advice.This Object client, @Advice.Argument(0) Object request) {
      return begin(client, request);
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.Enter @Nullable Object entered) {
      if (entered instanceof NodeAdvice request) {
        request.send.leaveLayers(request.displaced);
      }
    }
  }

  /** The application's listener runs next, and its requests are no layers of this one. */
  static final class Done {
    private Done() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.Argument(0) Object result) {
      Send send = current();
      if (send != null) {
        send.closeAfterLayers(result instanceof Throwable error ? error : null);
      }
    }
  }
}

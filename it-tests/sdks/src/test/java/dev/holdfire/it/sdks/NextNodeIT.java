package dev.holdfire.it.sdks;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.http.HttpHost;
import org.elasticsearch.client.Request;
import org.elasticsearch.client.Response;
import org.elasticsearch.client.ResponseListener;
import org.elasticsearch.client.RestClient;

/** The clients of Elasticsearch and OpenSearch, with a cluster of two nodes. */
class NextNodeIT extends SdkCase {
  private static final String ORDER = "{\"order\":7}";

  private interface Client {
    Object post(String endpoint) throws Exception;
  }

  private interface Kind {
    Client connect(List<Integer> ports) throws Exception;
  }

  private final Map<String, Kind> kinds =
      Map.of(
          "rest",
          this::rest,
          "async",
          this::async,
          "rest5",
          this::rest5,
          "opensearch",
          this::openSearch);

  @ForkedTest(bothWays = true)
  void aWriteInDoubtGoesToNoFurtherNode() throws Exception {
    for (String kind : kinds.keySet()) {
      for (Reply bad : List.of(Reply.DROP, Reply.status(504))) {
        List<ScriptedServer> nodes = nodes(bad);
        Client client = kinds.get(kind).connect(ports(nodes));

        Throwable error = errorOfWrite(() -> client.post("/orders/_doc"));

        assertThat(nodes.get(1).count()).as("%s, %s", kind, bad).isEqualTo(guarded() ? 0 : 1);
        assertThat(error != null).as("%s, %s: %s", kind, bad, error).isEqualTo(guarded());
      }
    }
    assertThat(Fork.log()).doesNotContain("not protected");
  }

  @ForkedTest
  void aSearchAndAWriteThatWasNeverSentMoveOn() throws Exception {
    Socket deaf = closing(new Socket());
    deaf.bind(Collector.loopback());
    for (String kind : kinds.keySet()) {
      List<ScriptedServer> nodes = nodes(Reply.DROP);
      Client client = kinds.get(kind).connect(ports(nodes));
      Client halfDown = kinds.get(kind).connect(List.of(deaf.getLocalPort(), nodes.get(1).port()));

      assertThat(errorOfWrite(() -> client.post("/orders/_search"))).as(kind).isNull();
      assertThat(errorOfWrite(() -> halfDown.post("/orders/_doc"))).as(kind).isNull();
      assertThat(nodes.get(1).count()).as(kind).isEqualTo(2);
    }
  }

  @ForkedTest(bothWays = true)
  void aLoopByHandReachesNoOtherNodeEither() throws Exception {
    List<ScriptedServer> nodes = nodes(Reply.DROP);
    nodes.get(1).next(Reply.DROP);
    Client client = rest(ports(nodes));

    errorOfWrite(
        () ->
            catchThrowable(() -> client.post("/orders/_doc")) + " " + client.post("/orders/_doc"));

    assertThat(nodes.get(0).count() + nodes.get(1).count()).isEqualTo(guarded() ? 1 : 3);
  }

  @ForkedTest
  void onlyAWriteThatMayHaveArrivedIsHeld() throws Exception {
    Client rejecting = rest(ports(nodes(Reply.status(400))));
    Client losing = rest(ports(nodes(Reply.DROP)));

    assertThat(isHeldAfterFailing(() -> rejecting.post("/orders/_doc"))).isFalse();
    assertThat(isHeldAfterFailing(() -> losing.post("/orders/_doc"))).isTrue();
  }

  private List<ScriptedServer> nodes(Reply first) {
    List<ScriptedServer> nodes =
        List.of(closing(new ScriptedServer()), closing(new ScriptedServer()));
    nodes.get(0).next(first);
    return nodes;
  }

  private static List<Integer> ports(List<ScriptedServer> nodes) {
    return nodes.stream().map(ScriptedServer::port).toList();
  }

  private Client rest(List<Integer> ports) {
    RestClient client = closing(RestClient.builder(hosts(ports)).build());
    return endpoint -> client.performRequest(order(endpoint));
  }

  private Client async(List<Integer> ports) {
    RestClient client = closing(RestClient.builder(hosts(ports)).build());
    return endpoint -> {
      CompletableFuture<Response> answer = new CompletableFuture<>();
      client.performRequestAsync(
          order(endpoint),
          new ResponseListener() {
            @Override
            public void onSuccess(Response response) {
              answer.complete(response);
            }

            @Override
            public void onFailure(Exception error) {
              answer.completeExceptionally(error);
            }
          });
      return answer.get();
    };
  }

  private Client rest5(List<Integer> ports) {
    URI[] nodes =
        ports.stream().map(port -> URI.create("http://127.0.0.1:" + port)).toArray(URI[]::new);
    Rest5Client client = closing(Rest5Client.builder(nodes).build());
    return endpoint -> {
      var request =
          new co.elastic.clients.transport.rest5_client.low_level.Request("POST", endpoint);
      request.setJsonEntity(ORDER);
      return client.performRequest(request);
    };
  }

  private Client openSearch(List<Integer> ports) {
    var client = closing(org.opensearch.client.RestClient.builder(hosts(ports)).build());
    return endpoint -> {
      var request = new org.opensearch.client.Request("POST", endpoint);
      request.setJsonEntity(ORDER);
      return client.performRequest(request);
    };
  }

  private static Request order(String endpoint) {
    Request request = new Request("POST", endpoint);
    request.setJsonEntity(ORDER);
    return request;
  }

  private static HttpHost[] hosts(List<Integer> ports) {
    return ports.stream().map(port -> new HttpHost("127.0.0.1", port)).toArray(HttpHost[]::new);
  }
}

package dev.holdfire.it.older;

import static dev.holdfire.it.harness.Fork.unique;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.catalina.startup.Tomcat;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.server.adapter.WebHttpHandlerBuilder;
import reactor.core.publisher.Mono;
import reactor.netty.http.server.HttpServer;

final class Servers {
  private static final String LOOPBACK = "127.0.0.1";

  /** Starts a server that runs the handler for each request, and returns its port. */
  private interface Server {
    int start(Runnable handler) throws Exception;
  }

  private Servers() {}

  static List<Use> uses() {
    return List.of(
        use("Tomcat", Servers::tomcat), use("Spring WebFlux", Servers::webFlux).notProtected());
  }

  private static Use use(String library, Server server) {
    Callable<Integer> repeating =
        () -> {
          String id = unique();
          AtomicInteger writes = new AtomicInteger();
          int port = server.start(() -> Tools.write(id, writes::incrementAndGet));
          post(port, id);
          post(port, id);
          return writes.get();
        };
    return new Use(library, null, 200, () -> post(server.start(() -> {}), unique()), repeating);
  }

  private static int post(int port, String key) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + LOOPBACK + ":" + port + "/"))
            .header("Idempotency-Key", key)
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private static int tomcat(Runnable handler) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(Files.createTempDirectory("tomcat").toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", LOOPBACK);
    HttpServlet servlet =
        new HttpServlet() {
          @Override
          protected void doPost(HttpServletRequest request, HttpServletResponse response) {
            handler.run();
          }
        };
    Tomcat.addServlet(tomcat.addContext("", null), "all", servlet).addMapping("/*");
    tomcat.start();
    return tomcat.getConnector().getLocalPort();
  }

  private static int webFlux(Runnable handler) {
    var all = WebHttpHandlerBuilder.webHandler(exchange -> Mono.fromRunnable(handler)).build();
    return HttpServer.create()
        .host(LOOPBACK)
        .handle(new ReactorHttpHandlerAdapter(all))
        .bindNow()
        .port();
  }
}

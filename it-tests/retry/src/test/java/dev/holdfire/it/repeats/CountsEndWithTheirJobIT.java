package dev.holdfire.it.repeats;

import static dev.holdfire.it.harness.Fork.guarded;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.holdfire.RetryLimitException;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.retry.Shop;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.springframework.util.FileSystemUtils;

/** Each job tries a dead read in a loop. It is capped, and the next job on its thread is not. */
class CountsEndWithTheirJobIT {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int TRIES = 5;
  private static final int CAP = 3;

  /** More than any of these servers has threads. */
  private static final int JOBS = 8;

  private final Shop shop = new Shop();
  private final AtomicInteger done = new AtomicInteger();

  CountsEndWithTheirJobIT() {
    shop.stock.losingEveryAnswer();
  }

  @ForkedTest(bothWays = true)
  void inAThreadPool() throws Exception {
    runTasks(Executors.newFixedThreadPool(1));
  }

  @ForkedTest(bothWays = true)
  void inAForkJoinPool() throws Exception {
    runTasks(new ForkJoinPool(1));
  }

  @ForkedTest(bothWays = true)
  void inNettysTasks() throws Exception {
    EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    for (int i = 0; i < JOBS; i++) {
      loop.submit(this::job).sync();
    }
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
    assertEachJobHadItsOwnCap();
  }

  @ForkedTest
  void aLoopKeepsItsCountAcrossTasksThatItsThreadRunsMeanwhile() {
    for (int i = 0; i < TRIES; i++) {
      tryOnce();
      ForkJoinTask.adapt(() -> shop.read(shop.item, () -> "another tool")).invoke();
    }

    assertThat(shop.stock.count()).isEqualTo(CAP);
  }

  @ForkedTest(bothWays = true)
  void inTheJdksServer() throws Exception {
    HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(204, -1);
          job();
        });
    server.start();
    try {
      sendRequests(server.getAddress().getPort());
    } finally {
      server.stop(0);
    }
  }

  @ForkedTest(bothWays = true)
  void inTomcat() throws Exception {
    Path folder = Files.createTempDirectory("tomcat");
    Tomcat tomcat = new Tomcat();
    tomcat.setSilent(true);
    tomcat.setBaseDir(folder.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", LOOPBACK.getHostAddress());
    tomcat.getConnector().setProperty("maxThreads", "1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(
            context,
            "shop",
            new GenericServlet() {
              @Override
              public void service(ServletRequest request, ServletResponse response) {
                job();
              }
            })
        .addMapping("/");
    tomcat.start();
    try {
      sendRequests(tomcat.getConnector().getLocalPort());
    } finally {
      tomcat.stop();
      tomcat.destroy();
      FileSystemUtils.deleteRecursively(folder);
    }
  }

  @ForkedTest(bothWays = true)
  void inJetty() throws Exception {
    Server server = new Server(new QueuedThreadPool(4, 1));
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost(LOOPBACK.getHostAddress());
    server.addConnector(connector);
    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback callback) {
            job();
            callback.succeeded();
            return true;
          }
        });
    server.start();
    try {
      sendRequests(connector.getLocalPort());
    } finally {
      server.stop();
    }
  }

  @ForkedTest(bothWays = true)
  void inNettysHandlers() throws Exception {
    EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    try {
      Channel server =
          new ServerBootstrap()
              .group(loop)
              .channel(NioServerSocketChannel.class)
              .childHandler(
                  new SimpleChannelInboundHandler<Object>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, Object bytes) {
                      job();
                    }
                  })
              .bind(LOOPBACK, 0)
              .sync()
              .channel();
      sendRequests(((InetSocketAddress) server.localAddress()).getPort());
    } finally {
      loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
    }
  }

  private void runTasks(ExecutorService pool) throws Exception {
    for (int i = 0; i < JOBS; i++) {
      pool.execute(this::job);
    }
    Waits.until(() -> done.get() == JOBS);
    pool.shutdown();
    assertEachJobHadItsOwnCap();
  }

  private void sendRequests(int port) throws IOException {
    byte[] request = "GET / HTTP/1.1\r\nHost: shop\r\n\r\n".getBytes(StandardCharsets.US_ASCII);
    try (Socket connection = new Socket(LOOPBACK, port)) {
      for (int i = 1; i <= JOBS; i++) {
        int sent = i;
        connection.getOutputStream().write(request);
        Waits.until(() -> done.get() == sent);
      }
    }
    assertEachJobHadItsOwnCap();
  }

  private void assertEachJobHadItsOwnCap() {
    assertThat(shop.stock.count()).isEqualTo(JOBS * (guarded() ? CAP : TRIES));
  }

  private void job() {
    for (int i = 0; i < TRIES; i++) {
      tryOnce();
    }
    done.incrementAndGet();
  }

  private void tryOnce() {
    try {
      shop.lookUp(shop.item);
    } catch (UncheckedIOException | RetryLimitException expected) {
      // The far side's count tells which it was.
    }
  }
}

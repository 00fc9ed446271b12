package dev.holdfire.it.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfire.it.harness.Waits;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Each path reaches the desk in another of the servlet API's ways. */
final class DeskServlet extends HttpServlet {
  static final List<String> ROUTES = List.of("/plain", "/wrapped", "/dispatched");
  static final List<String> DETACHED_ROUTES =
      List.of("/started", "/pool", "/listener", "/recovered");

  private static final long serialVersionUID = 1L;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    String path = request.getRequestURI();
    if (request.getDispatcherType() == DispatcherType.ERROR) {
      Object title = request.getAttribute("title");
      response.getWriter().write(title == null ? "own page" : Desk.handle((String) title));
      return;
    }
    if (path.equals("/dispatched") && request.getDispatcherType() == DispatcherType.REQUEST) {
      AsyncContext async = request.startAsync();
      Desk.POOL.execute(async::dispatch);
      return;
    }
    if (path.equals("/listener")) {
      AsyncContext async = request.startAsync();
      request.getInputStream().setReadListener(new Reader(async, request.getInputStream()));
      return;
    }
    String title = new String(request.getInputStream().readAllBytes(), UTF_8);
    switch (path) {
      case "/started" -> {
        AsyncContext async = request.startAsync();
        async.start(() -> complete(async, title));
      }
      case "/pool" -> {
        AsyncContext async = request.startAsync();
        Desk.POOL.execute(() -> complete(async, title));
      }
      case "/accepted" -> {
        Desk.POOL.execute(
            () -> {
              Waits.await(Desk.gate(title));
              Desk.LATE_RESULTS.add(Desk.handle(title));
            });
        response.setStatus(202);
      }
      case "/recovered" -> {
        request.setAttribute("title", title);
        response.sendError(410);
      }
      case "/wrapped" -> {
        try {
          response.getWriter().write("t");
          response.getWriter().write(Desk.handle(title).substring(1));
        } catch (RuntimeException e) {
          throw new ServletException(new IllegalStateException(e));
        }
      }
      default -> response.getOutputStream().print(Desk.handle(title));
    }
  }

  private static void complete(AsyncContext async, String title) {
    try {
      async.getResponse().getWriter().write(Desk.handle(title));
      async.complete();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Reader(AsyncContext async, ServletInputStream in, StringBuilder title)
      implements ReadListener {
    Reader(AsyncContext async, ServletInputStream in) {
      this(async, in, new StringBuilder());
    }

    @Override
    public void onDataAvailable() throws IOException {
      for (int next; in.isReady() && (next = in.read()) >= 0; ) {
        title.append((char) next);
      }
    }

    @Override
    public void onAllDataRead() {
      complete(async, title.toString());
    }

    @Override
    public void onError(Throwable error) {
      async.complete();
    }
  }
}

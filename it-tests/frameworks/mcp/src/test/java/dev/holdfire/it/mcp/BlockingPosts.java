package dev.holdfire.it.mcp;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.reflect.Proxy;

/**
 * Ends the answer to a POST when the servlet returns. The SDK's servlet waits for the answer, yet
 * also completes it from another thread, and Tomcat then cuts off a few in a thousand, with or
 * without the agent.
 */
final class BlockingPosts extends HttpServlet {
  private static final AsyncContext IGNORED =
      (AsyncContext)
          Proxy.newProxyInstance(
              AsyncContext.class.getClassLoader(),
              new Class<?>[] {AsyncContext.class},
              (proxy, method, arguments) -> null);

  private final HttpServlet servlet;

  BlockingPosts(HttpServlet servlet) {
    this.servlet = servlet;
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws ServletException, IOException {
    servlet.service(request.getMethod().equals("POST") ? blocking(request) : request, response);
  }

  private static HttpServletRequest blocking(HttpServletRequest request) {
    return new HttpServletRequestWrapper(request) {
      @Override
      public AsyncContext startAsync() {
        return IGNORED;
      }
    };
  }
}

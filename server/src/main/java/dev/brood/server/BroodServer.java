package dev.brood.server;

import dev.brood.server.command.Commands;
import dev.brood.server.disk.DiskStorage;
import dev.brood.server.net.Clients;
import dev.brood.server.net.Connection;
import dev.brood.server.net.MetricsEndpoint;
import dev.brood.server.session.Counters;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Policy;
import dev.brood.server.store.Keyspace;
import dev.brood.server.store.Storage;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A running server. */
public final class BroodServer implements Closeable {
  private static final int WORKERS = 2;
  private static final int MAINTENANCE_MILLIS = 100;
  private static final int FAREWELL_MILLIS = 2000;

  private final EventLoop loop;
  private final ExecutorService workers =
      Executors.newFixedThreadPool(WORKERS, new DefaultThreadFactory("brood-worker", true));
  private final Clients clients;
  private final Engine engine;
  private final List<Channel> ports = new ArrayList<>();
  private boolean closed;

  private BroodServer(ServerOptions options, Policy policy, EventLoop loop) throws IOException {
    this.loop = loop;
    Counters counters = new Counters();
    clients = new Clients(policy.limits(), counters);
    Keyspace keyspace = new Keyspace();
    Storage storage =
        options.directory == null
            ? Storage.NONE
            : new DiskStorage(
                options.directory,
                keyspace,
                loop,
                options.syncEveryCommit,
                clients,
                options.notices);
    engine = new Engine(keyspace, storage, policy, counters, loop, workers);
    Commands.register(engine);
  }

  /**
   * Recovers the directory's filters and starts to listen.
   *
   * @throws IllegalArgumentException if the address is not loopback and there is no password
   * @throws IOException if the directory is damaged or in use, or a port cannot be had
   */
  public static BroodServer start(ServerOptions options) throws IOException {
    Policy policy = options.policy();
    EventLoop loop =
        new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("brood-server"), NioIoHandler.newFactory())
            .next();
    BroodServer server = null;
    try {
      server = new BroodServer(options, policy, loop);
      server.open(options);
      return server;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (server != null) {
        server.close();
      }
      stop(loop);
      throw e;
    }
  }

  /** Where it listens for clients. */
  public InetSocketAddress address() {
    return (InetSocketAddress) ports.get(0).localAddress();
  }

  /**
   * Where it serves metrics.
   *
   * @throws IllegalStateException if it was given no metrics port
   */
  public InetSocketAddress metricsAddress() {
    if (ports.size() < 2) {
      throw new IllegalStateException("the server has no metrics port");
    }
    return (InetSocketAddress) ports.get(1).localAddress();
  }

  /**
   * Stops taking commands, sends the replies that are due, syncs the log and releases the
   * directory.
   *
   * @throws IOException if the log could not be synced
   */
  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    ports.forEach(port -> port.close().awaitUninterruptibly());
    Promise<Void> answered = loop.newPromise();
    loop.execute(() -> clients.endAll(() -> answered.trySuccess(null)));
    answered.awaitUninterruptibly(FAREWELL_MILLIS);
    Future<?> stored =
        loop.submit(
                () -> {
                  engine.close();
                  return null;
                })
            .awaitUninterruptibly();
    workers.shutdown();
    stop(loop);
    if (!stored.isSuccess()) {
      throw new IOException(
          "could not shut down cleanly: " + stored.cause().getMessage(), stored.cause());
    }
  }

  private void open(ServerOptions options) throws IOException {
    SslContext tls = options.tls;
    Consumer<String> notices = options.notices;
    listen(
        new InetSocketAddress(options.address, options.port),
        channel -> {
          channel.config().setAllowHalfClosure(true).setKeepAlive(true);
          if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
          }
          channel.pipeline().addLast(new Connection(channel, engine, clients, notices));
        });
    if (options.metricsPort >= 0) {
      listen(
          new InetSocketAddress(options.address, options.metricsPort), MetricsEndpoint.of(engine));
    }
    var unused =
        loop.scheduleWithFixedDelay(
            () -> maintain(notices), 0, MAINTENANCE_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** An exception would end the schedule, and with it expiry, snapshots and the timed sync. */
  private void maintain(Consumer<String> notices) {
    try {
      engine.maintain();
    } catch (RuntimeException | OutOfMemoryError e) {
      notices.accept("a round of upkeep failed: " + e);
    }
  }

  private void listen(InetSocketAddress address, Consumer<SocketChannel> setUp) throws IOException {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    setUp.accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(
          "cannot listen on "
              + NetUtil.toSocketAddressString(address)
              + ": "
              + bound.cause().getMessage(),
          bound.cause());
    }
    ports.add(bound.channel());
  }

  private static void stop(EventLoop loop) {
    loop.parent().shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}

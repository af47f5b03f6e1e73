<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Deskgate</name>
    <message>
      <source> and </source>
      <translation>并</translation>
    </message>
    <message>
      <source>&amp;Allow once</source>
      <translation>允许一次(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Done</source>
      <translation>完成(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Enable it</source>
      <translation>启用(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;Export…</source>
      <translation>导出(&amp;E)…</translation>
    </message>
    <message>
      <source>&amp;Expose it anyway</source>
      <translation>仍然开放(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Folder</source>
      <translation>文件夹(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Folders</source>
      <translation>文件夹(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Import…</source>
      <translation>导入(&amp;I)…</translation>
    </message>
    <message>
      <source>&amp;Log…</source>
      <translation>日志(&amp;L)…</translation>
    </message>
    <message>
      <source>&amp;Minimize</source>
      <translation>最小化(&amp;M)</translation>
    </message>
    <message>
      <source>&amp;Name</source>
      <translation>名称(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Offer only</source>
      <translation>仅提供(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Once</source>
      <translation>仅一次(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Open Deskgate</source>
      <translation>打开 Deskgate(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Pause</source>
      <translation>暂停(&amp;P)</translation>
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation>退出(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;Remove…</source>
      <translation>移除(&amp;R)…</translation>
    </message>
    <message>
      <source>&amp;Resume</source>
      <translation>恢复(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Settings…</source>
      <translation>设置(&amp;S)…</translation>
    </message>
    <message>
      <source>&amp;Sign in…</source>
      <translation>登录(&amp;S)…</translation>
    </message>
    <message>
      <source>&amp;Skip it and go on</source>
      <translation>跳过并继续(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Stop</source>
      <translation>停止(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Stop denying</source>
      <translation>不再拒绝(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;Token</source>
      <translation>令牌(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;Try it</source>
      <translation>试一试(&amp;T)</translation>
    </message>
    <message>
      <source>&amp;URL</source>
      <translation>网址(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;Undo</source>
      <translation>撤销(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;Undo these ({count:,})</source>
      <translation>撤销这 {count:,} 项(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;Until I quit</source>
      <translation>直到我退出(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;Until I resume</source>
      <translation>直到我恢复(&amp;U)</translation>
    </message>
    <message>
      <source>&amp;Web origins</source>
      <translation>网页来源(&amp;W)</translation>
    </message>
    <message>
      <source>({size}, not kept)</source>
      <translation>（{size}，未保留）</translation>
    </message>
    <message>
      <source>1 connection</source>
      <translation>1 个连接</translation>
    </message>
    <message>
      <source>1 folder exposed</source>
      <translation>已开放 1 个文件夹</translation>
    </message>
    <message>
      <source>1 of {count}</source>
      <translation>第 1 个，共 {count} 个</translation>
    </message>
    <message>
      <source>1 pattern</source>
      <translation>1 个隐藏模式</translation>
    </message>
    <message>
      <source>1 request is waiting for you</source>
      <translation>有 1 个请求等你处理</translation>
    </message>
    <message>
      <source>A &amp;remote server</source>
      <translation>远程服务器(&amp;R)</translation>
    </message>
    <message>
      <source>A command on &amp;this computer</source>
      <translation>本机上的命令(&amp;T)</translation>
    </message>
    <message>
      <source>A plugin runs inside Deskgate. It can do anything that you can, and read your secrets, without asking. Enable only those that you trust.</source>
      <translation>插件在 Deskgate 内部运行，无需询问就能做你能做的任何事，也能读取你的机密。请只启用你信任的插件。</translation>
    </message>
    <message>
      <source>A program or person on this computer</source>
      <translation>这台电脑上的某个程序或用户</translation>
    </message>
    <message>
      <source>A server stands for everyone who can reach it: each of them can call Deskgate, and what you allow for one you allow for all.</source>
      <translation>一台服务器代表所有能访问它的人：他们都能调用 Deskgate，允许其中一个就等于允许全部。</translation>
    </message>
    <message>
      <source>A&amp;dd a folder…</source>
      <translation>添加文件夹(&amp;D)…</translation>
    </message>
    <message>
      <source>A&amp;dd a mount…</source>
      <translation>添加挂载(&amp;D)…</translation>
    </message>
    <message>
      <source>A&amp;ddress</source>
      <translation>地址(&amp;D)</translation>
    </message>
    <message>
      <source>A&amp;gents</source>
      <translation>智能体(&amp;G)</translation>
    </message>
    <message>
      <source>A&amp;llow always</source>
      <translation>始终允许(&amp;L)</translation>
    </message>
    <message>
      <source>A&amp;llow for 15 minutes</source>
      <translation>允许 15 分钟(&amp;L)</translation>
    </message>
    <message>
      <source>A&amp;llow until I quit</source>
      <translation>允许，直到我退出(&amp;L)</translation>
    </message>
    <message>
      <source>Activi&amp;ty</source>
      <translation>活动(&amp;T)</translation>
    </message>
    <message>
      <source>Add</source>
      <translation>添加</translation>
    </message>
    <message>
      <source>Add a &amp;server…</source>
      <translation>添加服务器(&amp;S)…</translation>
    </message>
    <message>
      <source>Add a mount</source>
      <translation>添加挂载</translation>
    </message>
    <message>
      <source>Add an MDP server</source>
      <translation>添加 MDP 服务器</translation>
    </message>
    <message>
      <source>Add to {path}</source>
      <translation>追加到 {path}</translation>
    </message>
    <message>
      <source>Added to {path}</source>
      <translation>已追加到 {path}</translation>
    </message>
    <message>
      <source>Address and state</source>
      <translation>地址和状态</translation>
    </message>
    <message>
      <source>Address: {address}</source>
      <translation>地址：{address}</translation>
    </message>
    <message>
      <source>Agents cannot reach this computer once it has quit.</source>
      <translation>退出后，智能体将无法访问这台电脑。</translation>
    </message>
    <message>
      <source>Agents see only the folders that you add or drop here.
They may read there, and must ask you before each change.</source>
      <translation>智能体只能看到你添加或拖到这里的文件夹。
它们可以读取，但每次修改前都必须询问你。</translation>
    </message>
    <message>
      <source>Agents see only these folders. Drop one here to add it.</source>
      <translation>智能体只能看到这些文件夹。把文件夹拖到这里即可添加。</translation>
    </message>
    <message>
      <source>Al&amp;ways</source>
      <translation>始终(&amp;W)</translation>
    </message>
    <message>
      <source>Allow</source>
      <translation>允许</translation>
    </message>
    <message>
      <source>Allow a server of another user of this computer</source>
      <translation>允许本机其他用户的服务器</translation>
    </message>
    <message>
      <source>Allow:</source>
      <translation>允许：</translation>
    </message>
    <message>
      <source>Allowed</source>
      <translation>已允许</translation>
    </message>
    <message>
      <source>Allowing only tells the agent why it fails: {why}</source>
      <translation>允许后只会告诉智能体失败的原因：{why}</translation>
    </message>
    <message>
      <source>Already exists</source>
      <translation>已存在</translation>
    </message>
    <message>
      <source>Also list its tools to MCP hosts one by one.</source>
      <translation>同时向 MCP 宿主逐个列出它的工具。</translation>
    </message>
    <message>
      <source>Ambiguous</source>
      <translation>不唯一</translation>
    </message>
    <message>
      <source>An MDP &amp;server…</source>
      <translation>MDP 服务器(&amp;S)…</translation>
    </message>
    <message>
      <source>An address that other computers can reach needs TLS.</source>
      <translation>其他电脑能访问的地址需要 TLS。</translation>
    </message>
    <message>
      <source>An agent on this computer, by the name it gives</source>
      <translation>这台电脑上的智能体，名称由它自己提供</translation>
    </message>
    <message>
      <source>An outside edit of config.toml widened access: {changes}</source>
      <translation>config.toml 被外部修改，访问范围扩大了：{changes}</translation>
    </message>
    <message>
      <source>An&amp;other file…</source>
      <translation>其他文件(&amp;O)…</translation>
    </message>
    <message>
      <source>Another &amp;host…</source>
      <translation>其他宿主(&amp;H)…</translation>
    </message>
    <message>
      <source>Any caller</source>
      <translation>所有调用方</translation>
    </message>
    <message>
      <source>Any kind</source>
      <translation>所有类型</translation>
    </message>
    <message>
      <source>Any outcome</source>
      <translation>所有结果</translation>
    </message>
    <message>
      <source>Anyone who can reach that server</source>
      <translation>任何能访问该服务器的人</translation>
    </message>
    <message>
      <source>Approved</source>
      <translation>已批准</translation>
    </message>
    <message>
      <source>Ask</source>
      <translation>询问</translation>
    </message>
    <message>
      <source>Ask for the instructions of {mount}</source>
      <translation>请求 {mount} 的使用说明</translation>
    </message>
    <message>
      <source>Ask to read files ({paths})</source>
      <translation>请求读取文件（{paths}）</translation>
    </message>
    <message>
      <source>Ask to read {path}</source>
      <translation>请求读取 {path}</translation>
    </message>
    <message>
      <source>Ask to read {uri} of {mount}</source>
      <translation>请求读取 {mount} 的 {uri}</translation>
    </message>
    <message>
      <source>Asked</source>
      <translation>已询问</translation>
    </message>
    <message>
      <source>Asks first</source>
      <translation>需先询问</translation>
    </message>
    <message>
      <source>Busy</source>
      <translation>忙碌</translation>
    </message>
    <message>
      <source>C&amp;A file</source>
      <translation>CA 文件(&amp;A)</translation>
    </message>
    <message>
      <source>Call</source>
      <translation>调用</translation>
    </message>
    <message>
      <source>Call anything of {provider}</source>
      <translation>调用{provider} 的任何功能</translation>
    </message>
    <message>
      <source>Call mounts</source>
      <translation>调用挂载</translation>
    </message>
    <message>
      <source>Call plugins</source>
      <translation>调用插件</translation>
    </message>
    <message>
      <source>Call the hub's clients</source>
      <translation>调用中枢的客户端</translation>
    </message>
    <message>
      <source>Call {method} {path} on {client}</source>
      <translation>在 {client} 上调用 {method} {path}</translation>
    </message>
    <message>
      <source>Call {tool} of {mount}</source>
      <translation>调用 {mount} 的 {tool}</translation>
    </message>
    <message>
      <source>Call “{tool}” of {provider}</source>
      <translation>调用{provider} 的“{tool}”</translation>
    </message>
    <message>
      <source>Called {method} {path} on {client}</source>
      <translation>已在 {client} 上调用 {method} {path}</translation>
    </message>
    <message>
      <source>Called {tool} of {mount}</source>
      <translation>已调用 {mount} 的 {tool}</translation>
    </message>
    <message>
      <source>Caller</source>
      <translation>调用方</translation>
    </message>
    <message>
      <source>Calls</source>
      <translation>调用</translation>
    </message>
    <message>
      <source>Calls exported to {path}: {count:,}</source>
      <translation>已将 {count:,} 次调用导出到 {path}</translation>
    </message>
    <message>
      <source>Calls over time</source>
      <translation>调用量随时间的变化</translation>
    </message>
    <message>
      <source>Calls to {name}</source>
      <translation>对 {name} 的调用</translation>
    </message>
    <message>
      <source>Calls: {count:,}</source>
      <translation>调用：{count:,} 次</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled</source>
      <translation>已取消</translation>
    </message>
    <message>
      <source>Caption</source>
      <translation>图片说明</translation>
    </message>
    <message>
      <source>Cata&amp;log</source>
      <translation>功能目录(&amp;L)</translation>
    </message>
    <message>
      <source>Change an MDP server</source>
      <translation>修改 MDP 服务器</translation>
    </message>
    <message>
      <source>Change files</source>
      <translation>修改文件</translation>
    </message>
    <message>
      <source>Change the clipboard</source>
      <translation>修改剪贴板</translation>
    </message>
    <message>
      <source>Change the server {name}</source>
      <translation>修改服务器 {name}</translation>
    </message>
    <message>
      <source>Changed the clipboard</source>
      <translation>已修改剪贴板</translation>
    </message>
    <message>
      <source>Changes</source>
      <translation>更改</translation>
    </message>
    <message>
      <source>Changes are undone newest first, and later work is never overwritten. What a command changed is not listed and cannot be undone.</source>
      <translation>从最新的更改开始撤销，不会覆盖之后的工作。命令造成的更改不在此列，也无法撤销。</translation>
    </message>
    <message>
      <source>Change…</source>
      <translation>修改…</translation>
    </message>
    <message>
      <source>Check on “{command}”</source>
      <translation>查看“{command}”的进展</translation>
    </message>
    <message>
      <source>Checked on “{command}”</source>
      <translation>已查看“{command}”的进展</translation>
    </message>
    <message>
      <source>Choose a &amp;folder…</source>
      <translation>选择文件夹(&amp;F)…</translation>
    </message>
    <message>
      <source>Choose a file with MCP servers</source>
      <translation>选择含有 MCP 服务器的文件</translation>
    </message>
    <message>
      <source>Choose a file, such as a project's .mcp.json.</source>
      <translation>请选择一个文件，例如项目的 .mcp.json。</translation>
    </message>
    <message>
      <source>Choose a folder for your agents</source>
      <translation>为智能体选择一个文件夹</translation>
    </message>
    <message>
      <source>Choose a folder to expose</source>
      <translation>选择要开放的文件夹</translation>
    </message>
    <message>
      <source>Choose clients to call</source>
      <translation>选择要调用的客户端</translation>
    </message>
    <message>
      <source>Choose the certificate</source>
      <translation>选择证书</translation>
    </message>
    <message>
      <source>Choose the private key</source>
      <translation>选择私钥</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
    <message>
      <source>Chose clients to call</source>
      <translation>已选择要调用的客户端</translation>
    </message>
    <message>
      <source>Cle&amp;ar the filters</source>
      <translation>清除筛选(&amp;A)</translation>
    </message>
    <message>
      <source>Clipboard</source>
      <translation>剪贴板</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Co&amp;mmand</source>
      <translation>命令(&amp;M)</translation>
    </message>
    <message>
      <source>Collected an earlier call</source>
      <translation>已取回先前调用的结果</translation>
    </message>
    <message>
      <source>Command</source>
      <translation>命令</translation>
    </message>
    <message>
      <source>Command line</source>
      <translation>命令行</translation>
    </message>
    <message>
      <source>Command or URL</source>
      <translation>命令或网址</translation>
    </message>
    <message>
      <source>Commands</source>
      <translation>命令</translation>
    </message>
    <message>
      <source>Conflict</source>
      <translation>冲突</translation>
    </message>
    <message>
      <source>Connect</source>
      <translation>连接</translation>
    </message>
    <message>
      <source>Connect adds Deskgate to that program's own settings.</source>
      <translation>“连接”会把 Deskgate 写入该程序自己的设置。</translation>
    </message>
    <message>
      <source>Connect an agent</source>
      <translation>连接智能体</translation>
    </message>
    <message>
      <source>Connect another MCP host</source>
      <translation>连接其他 MCP 宿主</translation>
    </message>
    <message>
      <source>Connect {name}</source>
      <translation>连接 {name}</translation>
    </message>
    <message>
      <source>Connected</source>
      <translation>已连接</translation>
    </message>
    <message>
      <source>Connected clients</source>
      <translation>已连接的客户端</translation>
    </message>
    <message>
      <source>Connected hosts</source>
      <translation>已连接的宿主</translation>
    </message>
    <message>
      <source>Connected now</source>
      <translation>当前连接</translation>
    </message>
    <message>
      <source>Connected, 1 tool</source>
      <translation>已连接，1 个工具</translation>
    </message>
    <message>
      <source>Connected, no tools</source>
      <translation>已连接，没有工具</translation>
    </message>
    <message>
      <source>Connected, {count} tools</source>
      <translation>已连接，{count} 个工具</translation>
    </message>
    <message>
      <source>Connecting…</source>
      <translation>正在连接…</translation>
    </message>
    <message>
      <source>Cop&amp;y</source>
      <translation>复制(&amp;Y)</translation>
    </message>
    <message>
      <source>Copied</source>
      <translation>已复制</translation>
    </message>
    <message>
      <source>Copied {path} to {to}</source>
      <translation>已将 {path} 复制到 {to}</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy the token now. Deskgate does not keep it, and cannot show it again.</source>
      <translation>请现在复制令牌。Deskgate 不保存它，也无法再次显示。</translation>
    </message>
    <message>
      <source>Copy {path} to {to}</source>
      <translation>将 {path} 复制到 {to}</translation>
    </message>
    <message>
      <source>Copy: {what}</source>
      <translation>复制：{what}</translation>
    </message>
    <message>
      <source>Cr&amp;eate a token…</source>
      <translation>创建令牌(&amp;E)…</translation>
    </message>
    <message>
      <source>Create</source>
      <translation>创建</translation>
    </message>
    <message>
      <source>Create a token</source>
      <translation>创建令牌</translation>
    </message>
    <message>
      <source>Create the folder {path}</source>
      <translation>创建文件夹 {path}</translation>
    </message>
    <message>
      <source>Create {path}</source>
      <translation>创建 {path}</translation>
    </message>
    <message>
      <source>Created the folder {path}</source>
      <translation>已创建文件夹 {path}</translation>
    </message>
    <message>
      <source>Created {path}</source>
      <translation>已创建 {path}</translation>
    </message>
    <message>
      <source>Decision</source>
      <translation>决定</translation>
    </message>
    <message>
      <source>Default ({value})</source>
      <translation>默认（{value}）</translation>
    </message>
    <message>
      <source>Delete {path}</source>
      <translation>删除 {path}</translation>
    </message>
    <message>
      <source>Deleted {path}</source>
      <translation>已删除 {path}</translation>
    </message>
    <message>
      <source>Deletes</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Denied</source>
      <translation>已拒绝</translation>
    </message>
    <message>
      <source>Deny</source>
      <translation>拒绝</translation>
    </message>
    <message>
      <source>Deny all</source>
      <translation>全部拒绝</translation>
    </message>
    <message>
      <source>Description</source>
      <translation>说明</translation>
    </message>
    <message>
      <source>Deskgate cannot load its settings</source>
      <translation>Deskgate 无法加载设置</translation>
    </message>
    <message>
      <source>Deskgate itself</source>
      <translation>Deskgate 自身</translation>
    </message>
    <message>
      <source>Deskgate waits in the tray, and asks you when an agent needs a yes.</source>
      <translation>Deskgate 常驻托盘，在智能体需要你同意时询问你。</translation>
    </message>
    <message>
      <source>Deskgate: allow this request?</source>
      <translation>Deskgate: allow · 允许此请求吗？</translation>
    </message>
    <message>
      <source>Deskgate: are you sure?</source>
      <translation>Deskgate：确定吗？</translation>
    </message>
    <message>
      <source>Deskgate: undo changes</source>
      <translation>Deskgate：撤销更改</translation>
    </message>
    <message>
      <source>Deskgate: {status}</source>
      <translation>Deskgate：{status}</translation>
    </message>
    <message>
      <source>Desktop</source>
      <translation>桌面</translation>
    </message>
    <message>
      <source>Details of the call</source>
      <translation>调用详情</translation>
    </message>
    <message>
      <source>Direct</source>
      <translation>直接列出</translation>
    </message>
    <message>
      <source>Disable</source>
      <translation>停用</translation>
    </message>
    <message>
      <source>Disable the plugin {name}</source>
      <translation>停用插件 {name}</translation>
    </message>
    <message>
      <source>Disconnect</source>
      <translation>断开</translation>
    </message>
    <message>
      <source>Disconnect {name}</source>
      <translation>断开 {name}</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>知道了</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>E&amp;dit…</source>
      <translation>编辑(&amp;D)…</translation>
    </message>
    <message>
      <source>Each folder and mount has its own levels. A rule or a grant turns Ask into Allow. Deny always wins.</source>
      <translation>每个文件夹和挂载都有各自的级别。规则或临时授权可把“询问”变为“允许”。“拒绝”始终优先。</translation>
    </message>
    <message>
      <source>Edit the mount</source>
      <translation>编辑挂载</translation>
    </message>
    <message>
      <source>Edit {path}</source>
      <translation>编辑 {path}</translation>
    </message>
    <message>
      <source>Edited {path}</source>
      <translation>已编辑 {path}</translation>
    </message>
    <message>
      <source>Empty keeps the token, unless the address changes.</source>
      <translation>留空则保留令牌，但地址改变时不保留。</translation>
    </message>
    <message>
      <source>Enable the plugin {name}</source>
      <translation>启用插件 {name}</translation>
    </message>
    <message>
      <source>Enable the plugin {name}?</source>
      <translation>启用插件 {name}？</translation>
    </message>
    <message>
      <source>Enabled</source>
      <translation>已启用</translation>
    </message>
    <message>
      <source>Enable…</source>
      <translation>启用…</translation>
    </message>
    <message>
      <source>End a process</source>
      <translation>结束进程</translation>
    </message>
    <message>
      <source>End process {pid}</source>
      <translation>结束进程 {pid}</translation>
    </message>
    <message>
      <source>Ended process {pid}</source>
      <translation>已结束进程 {pid}</translation>
    </message>
    <message>
      <source>Ends a process</source>
      <translation>结束进程</translation>
    </message>
    <message>
      <source>Every agent reaches these through Deskgate. Direct also lists a server's tools to MCP hosts one by one.</source>
      <translation>所有智能体都通过 Deskgate 访问这些服务器。“直接列出”还会向 MCP 宿主逐个列出服务器的工具。</translation>
    </message>
    <message>
      <source>Every call is refused for now.</source>
      <translation>目前所有调用都会被拒绝。</translation>
    </message>
    <message>
      <source>Every call that an agent makes appears here as it happens, allowed or not.</source>
      <translation>智能体的每次调用，无论是否被允许，都会实时显示在这里。</translation>
    </message>
    <message>
      <source>Evidence</source>
      <translation>请求内容</translation>
    </message>
    <message>
      <source>Exit code {code}</source>
      <translation>退出码 {code}</translation>
    </message>
    <message>
      <source>Expired</source>
      <translation>已过期</translation>
    </message>
    <message>
      <source>Expires in {time}</source>
      <translation>{time} 后过期</translation>
    </message>
    <message>
      <source>Export calls</source>
      <translation>导出调用记录</translation>
    </message>
    <message>
      <source>Exporting to {path}…</source>
      <translation>正在导出到 {path}…</translation>
    </message>
    <message>
      <source>Expose {path}?</source>
      <translation>要开放 {path} 吗？</translation>
    </message>
    <message>
      <source>Failed</source>
      <translation>失败</translation>
    </message>
    <message>
      <source>File changes</source>
      <translation>文件更改</translation>
    </message>
    <message>
      <source>File reads</source>
      <translation>文件读取</translation>
    </message>
    <message>
      <source>Filter</source>
      <translation>筛选</translation>
    </message>
    <message>
      <source>Filter rules</source>
      <translation>筛选规则</translation>
    </message>
    <message>
      <source>Filter the catalog</source>
      <translation>筛选功能目录</translation>
    </message>
    <message>
      <source>Filter tokens</source>
      <translation>筛选令牌</translation>
    </message>
    <message>
      <source>For 15 &amp;minutes</source>
      <translation>15 分钟(&amp;M)</translation>
    </message>
    <message>
      <source>For a page or an editor that offers its own capabilities to agents.</source>
      <translation>用于向智能体提供自身功能的网页或编辑器。</translation>
    </message>
    <message>
      <source>For an &amp;hour</source>
      <translation>1 小时(&amp;H)</translation>
    </message>
    <message>
      <source>For an agent. It can also call Deskgate, within your permissions.</source>
      <translation>用于智能体。它还可以在你设定的权限内调用 Deskgate。</translation>
    </message>
    <message>
      <source>From the project {path}</source>
      <translation>来自项目 {path}</translation>
    </message>
    <message>
      <source>Get the prompt {name} of {mount}</source>
      <translation>获取 {mount} 的提示词 {name}</translation>
    </message>
    <message>
      <source>Give the command that starts the server.</source>
      <translation>请填写启动服务器的命令。</translation>
    </message>
    <message>
      <source>Give the mount a name.</source>
      <translation>请为挂载命名。</translation>
    </message>
    <message>
      <source>Give the server a name.</source>
      <translation>请给服务器起个名称。</translation>
    </message>
    <message>
      <source>Give the server's URL.</source>
      <translation>请填写服务器的网址。</translation>
    </message>
    <message>
      <source>Goes to the hub's client {name}</source>
      <translation>发往中枢的客户端 {name}</translation>
    </message>
    <message>
      <source>Goes to the mounted MCP server {name}</source>
      <translation>发往已挂载的 MCP 服务器 {name}</translation>
    </message>
    <message>
      <source>Got the prompt {name} of {mount}</source>
      <translation>已获取 {mount} 的提示词 {name}</translation>
    </message>
    <message>
      <source>Headers</source>
      <translation>请求头</translation>
    </message>
    <message>
      <source>Hidden as a secret</source>
      <translation>作为机密隐藏</translation>
    </message>
    <message>
      <source>Hidden by a pattern</source>
      <translation>被模式隐藏</translation>
    </message>
    <message>
      <source>Hide files in {name}</source>
      <translation>隐藏 {name} 中的文件</translation>
    </message>
    <message>
      <source>Hide files…</source>
      <translation>隐藏文件…</translation>
    </message>
    <message>
      <source>Hu&amp;b</source>
      <translation>中枢(&amp;B)</translation>
    </message>
    <message>
      <source>Hub</source>
      <translation>中枢</translation>
    </message>
    <message>
      <source>Hub clients</source>
      <translation>中枢客户端</translation>
    </message>
    <message>
      <source>Hub settings</source>
      <translation>中枢设置</translation>
    </message>
    <message>
      <source>Id</source>
      <translation>标识</translation>
    </message>
    <message>
      <source>If the server has you sign in with a browser, it needs no header.</source>
      <translation>如果服务器通过浏览器登录，则不需要请求头。</translation>
    </message>
    <message>
      <source>If you deny, tell the agent why (optional)</source>
      <translation>如果拒绝，可以告诉智能体原因（可选）</translation>
    </message>
    <message>
      <source>Image</source>
      <translation>图片</translation>
    </message>
    <message>
      <source>Import ({count})</source>
      <translation>导入（{count}）</translation>
    </message>
    <message>
      <source>Import MCP servers</source>
      <translation>导入 MCP 服务器</translation>
    </message>
    <message>
      <source>Import {name}</source>
      <translation>导入 {name}</translation>
    </message>
    <message>
      <source>In progress</source>
      <translation>进行中</translation>
    </message>
    <message>
      <source>Interrupted</source>
      <translation>已中断</translation>
    </message>
    <message>
      <source>Invalid</source>
      <translation>无效</translation>
    </message>
    <message>
      <source>It can send what it reads over the network. Undo does not cover what a command does.</source>
      <translation>它可以通过网络发送读到的内容。命令所做的事无法撤销。</translation>
    </message>
    <message>
      <source>It is not there right now, and works again once it is back.</source>
      <translation>它目前不可用，恢复后即可继续使用。</translation>
    </message>
    <message>
      <source>It runs with no sandbox ({why}), so it can do anything that you can. Undo does not cover it.</source>
      <translation>它在沙箱之外运行（{why}），你能做的事它都能做，而且无法撤销。</translation>
    </message>
    <message>
      <source>It runs with no sandbox, so it can do anything that you can. Undo does not cover it.</source>
      <translation>它在沙箱之外运行，你能做的事它都能做，而且无法撤销。</translation>
    </message>
    <message>
      <source>It works once the hub is listening.</source>
      <translation>中枢开始监听后即可使用。</translation>
    </message>
    <message>
      <source>It works. An agent sees that {folder} is empty.</source>
      <translation>成功了。智能体看到 {folder} 是空的。</translation>
    </message>
    <message>
      <source>It works. In {folder} an agent sees: {names}</source>
      <translation>成功了。智能体在 {folder} 中看到：{names}</translation>
    </message>
    <message>
      <source>Its hide patterns and rules are removed with it.</source>
      <translation>它的隐藏模式和规则将一并移除。</translation>
    </message>
    <message>
      <source>Its rules, and any sign-in, are removed with it.</source>
      <translation>它的规则和登录状态会一并移除。</translation>
    </message>
    <message>
      <source>Its rules, and any token that was entered for it here, are removed with it.</source>
      <translation>它的规则以及在此为它输入的令牌将一并移除。</translation>
    </message>
    <message>
      <source>Its secrets can stay in the keyring, or go too.</source>
      <translation>它的机密可以留在密钥环中，也可以一并删除。</translation>
    </message>
    <message>
      <source>Keep it running</source>
      <translation>保持运行</translation>
    </message>
    <message>
      <source>Keep the value in the keyring</source>
      <translation>把值保存在密钥环中</translation>
    </message>
    <message>
      <source>Kept in the system's keyring. An empty field changes nothing.</source>
      <translation>保存在系统密钥环中。留空则保持不变。</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Last 30 days</source>
      <translation>最近 30 天</translation>
    </message>
    <message>
      <source>Last day</source>
      <translation>最近一天</translation>
    </message>
    <message>
      <source>Last hour</source>
      <translation>最近一小时</translation>
    </message>
    <message>
      <source>Latest output</source>
      <translation>最新输出</translation>
    </message>
    <message>
      <source>List processes</source>
      <translation>列出进程</translation>
    </message>
    <message>
      <source>List the clients</source>
      <translation>列出客户端</translation>
    </message>
    <message>
      <source>List the exposed folders</source>
      <translation>列出已开放的文件夹</translation>
    </message>
    <message>
      <source>List the paths on offer</source>
      <translation>列出提供的路径</translation>
    </message>
    <message>
      <source>List the resources of {mount}</source>
      <translation>列出 {mount} 的资源</translation>
    </message>
    <message>
      <source>List the tools of {name} to hosts one by one</source>
      <translation>向宿主逐个列出 {name} 的工具</translation>
    </message>
    <message>
      <source>List {path}</source>
      <translation>列出 {path}</translation>
    </message>
    <message>
      <source>Listed processes</source>
      <translation>已列出进程</translation>
    </message>
    <message>
      <source>Listed the clients</source>
      <translation>已列出客户端</translation>
    </message>
    <message>
      <source>Listed the exposed folders</source>
      <translation>已列出开放的文件夹</translation>
    </message>
    <message>
      <source>Listed the paths on offer</source>
      <translation>已列出提供的路径</translation>
    </message>
    <message>
      <source>Listed the resources of {mount}</source>
      <translation>已列出 {mount} 的资源</translation>
    </message>
    <message>
      <source>Listed {path}</source>
      <translation>已列出 {path}</translation>
    </message>
    <message>
      <source>Listening</source>
      <translation>正在监听</translation>
    </message>
    <message>
      <source>Lists your folder through the gate, just as an agent would.</source>
      <translation>像智能体一样，通过 Deskgate 列出你的文件夹。</translation>
    </message>
    <message>
      <source>Loading…</source>
      <translation>正在加载…</translation>
    </message>
    <message>
      <source>Log of {name}</source>
      <translation>{name} 的日志</translation>
    </message>
    <message>
      <source>Look at system details</source>
      <translation>查看系统信息</translation>
    </message>
    <message>
      <source>Look at the clipboard</source>
      <translation>查看剪贴板</translation>
    </message>
    <message>
      <source>Look at {path}</source>
      <translation>查看 {path}</translation>
    </message>
    <message>
      <source>Look for {glob} in {path}</source>
      <translation>在 {path} 中查找 {glob}</translation>
    </message>
    <message>
      <source>Looked at system details</source>
      <translation>已查看系统信息</translation>
    </message>
    <message>
      <source>Looked at the clipboard</source>
      <translation>已查看剪贴板</translation>
    </message>
    <message>
      <source>Looked at {path}</source>
      <translation>已查看 {path}</translation>
    </message>
    <message>
      <source>Looked for {glob} in {path}</source>
      <translation>已在 {path} 中查找 {glob}</translation>
    </message>
    <message>
      <source>Looking for changes…</source>
      <translation>正在查找更改…</translation>
    </message>
    <message>
      <source>MCP address</source>
      <translation>MCP 地址</translation>
    </message>
    <message>
      <source>MCP servers</source>
      <translation>MCP 服务器</translation>
    </message>
    <message>
      <source>MDP address</source>
      <translation>MDP 地址</translation>
    </message>
    <message>
      <source>MDP servers</source>
      <translation>MDP 服务器</translation>
    </message>
    <message>
      <source>Make a first call</source>
      <translation>发起第一次调用</translation>
    </message>
    <message>
      <source>May offer and call</source>
      <translation>可提供和调用</translation>
    </message>
    <message>
      <source>May only offer</source>
      <translation>仅可提供</translation>
    </message>
    <message>
      <source>Message</source>
      <translation>消息</translation>
    </message>
    <message>
      <source>More</source>
      <translation>更多</translation>
    </message>
    <message>
      <source>More for the mount {name}</source>
      <translation>挂载 {name} 的更多操作</translation>
    </message>
    <message>
      <source>Mou&amp;nts</source>
      <translation>挂载(&amp;N)</translation>
    </message>
    <message>
      <source>Mount {name}</source>
      <translation>挂载 {name}</translation>
    </message>
    <message>
      <source>Mounts</source>
      <translation>挂载</translation>
    </message>
    <message>
      <source>Move {path} to {to}</source>
      <translation>将 {path} 移动到 {to}</translation>
    </message>
    <message>
      <source>Moved {path} to {to}</source>
      <translation>已将 {path} 移动到 {to}</translation>
    </message>
    <message>
      <source>Moves to the keyring: {names}</source>
      <translation>将移入密钥环：{names}</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Needs you to sign in</source>
      <translation>需要你登录</translation>
    </message>
    <message>
      <source>Needs your attention</source>
      <translation>需要你处理</translation>
    </message>
    <message>
      <source>No agent connected</source>
      <translation>没有智能体连接</translation>
    </message>
    <message>
      <source>No agent host that Deskgate knows was found, such as Claude, Cursor or VS Code.</source>
      <translation>没有找到 Deskgate 支持的智能体宿主，例如 Claude、Cursor 或 VS Code。</translation>
    </message>
    <message>
      <source>No agent host's file was found</source>
      <translation>没有找到智能体宿主的文件</translation>
    </message>
    <message>
      <source>No agent is connected</source>
      <translation>没有智能体连接</translation>
    </message>
    <message>
      <source>No agent is connected to use them.</source>
      <translation>还没有连接可以使用它们的智能体。</translation>
    </message>
    <message>
      <source>No call matches.</source>
      <translation>没有匹配的调用。</translation>
    </message>
    <message>
      <source>No calls yet</source>
      <translation>还没有调用</translation>
    </message>
    <message>
      <source>No match</source>
      <translation>无匹配</translation>
    </message>
    <message>
      <source>No output yet</source>
      <translation>还没有输出</translation>
    </message>
    <message>
      <source>No program is set up to open it. The file is {path}</source>
      <translation>没有可以打开它的程序。文件位于 {path}</translation>
    </message>
    <message>
      <source>No rule matches.</source>
      <translation>没有匹配的规则。</translation>
    </message>
    <message>
      <source>No sandbox</source>
      <translation>无沙箱</translation>
    </message>
    <message>
      <source>No text changed.</source>
      <translation>文本没有变化。</translation>
    </message>
    <message>
      <source>No undo</source>
      <translation>无法撤销</translation>
    </message>
    <message>
      <source>Nobody to ask</source>
      <translation>无人可问</translation>
    </message>
    <message>
      <source>None is installed. A plugin is a Python package that adds capabilities.</source>
      <translation>尚未安装插件。插件是用来增加功能的 Python 包。</translation>
    </message>
    <message>
      <source>None yet. Mount an MCP server, and Deskgate runs it once for all your agents, keeps its secrets in the keyring and asks before each call. Import takes those that Claude, Cursor, VS Code and other hosts already have.</source>
      <translation>暂无。挂载 MCP 服务器后，Deskgate 只运行一份供所有智能体共用，把它的机密保存在密钥环中，并在每次调用前询问。“导入”可读取 Claude、Cursor、VS Code 等宿主已有的服务器。</translation>
    </message>
    <message>
      <source>None. A host appears here while it is running.</source>
      <translation>无。宿主运行时会显示在这里。</translation>
    </message>
    <message>
      <source>None. Add one only if your agents reach their tools through an MDP server.</source>
      <translation>无。只有当智能体通过 MDP 服务器使用工具时才需要添加。</translation>
    </message>
    <message>
      <source>None. An MDP client appears here once it has registered.</source>
      <translation>无。MDP 客户端注册后会显示在这里。</translation>
    </message>
    <message>
      <source>None. Nobody gets in without one.</source>
      <translation>无。没有令牌，谁也无法接入。</translation>
    </message>
    <message>
      <source>None. “Always” in a prompt makes one.</source>
      <translation>无。在询问窗口中选择“始终”即可创建。</translation>
    </message>
    <message>
      <source>None. “For 15 minutes” or “Until I quit” in a prompt makes one.</source>
      <translation>无。在询问窗口中选择“15 分钟”或“直到我退出”即可创建。</translation>
    </message>
    <message>
      <source>Not exposed</source>
      <translation>未开放</translation>
    </message>
    <message>
      <source>Not finished</source>
      <translation>未完成</translation>
    </message>
    <message>
      <source>Not found</source>
      <translation>未找到</translation>
    </message>
    <message>
      <source>Not given</source>
      <translation>不指定</translation>
    </message>
    <message>
      <source>Not run</source>
      <translation>未执行</translation>
    </message>
    <message>
      <source>Not sent</source>
      <translation>未发送</translation>
    </message>
    <message>
      <source>Not set up</source>
      <translation>未设置</translation>
    </message>
    <message>
      <source>Not text</source>
      <translation>不是文本</translation>
    </message>
    <message>
      <source>Not undone. {why}</source>
      <translation>未撤销。{why}</translation>
    </message>
    <message>
      <source>Note to send with a denial</source>
      <translation>拒绝时附带的说明</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Nothing is done until you answer.</source>
      <translation>在你答复之前不会执行。</translation>
    </message>
    <message>
      <source>Nothing matches.</source>
      <translation>没有匹配项。</translation>
    </message>
    <message>
      <source>Notice</source>
      <translation>提示</translation>
    </message>
    <message>
      <source>Now</source>
      <translation>现在</translation>
    </message>
    <message>
      <source>Off</source>
      <translation>已关闭</translation>
    </message>
    <message>
      <source>Offer and &amp;call</source>
      <translation>提供和调用(&amp;C)</translation>
    </message>
    <message>
      <source>Offline</source>
      <translation>离线</translation>
    </message>
    <message>
      <source>Older changes left for another round: {count:,}.</source>
      <translation>还有 {count:,} 项较早的更改留待下一轮。</translation>
    </message>
    <message>
      <source>On this computer</source>
      <translation>这台电脑上</translation>
    </message>
    <message>
      <source>One of the values has no name.</source>
      <translation>有一个值没有名称。</translation>
    </message>
    <message>
      <source>One on each line, as in .gitignore. Keys and passwords are hidden already; to reveal one, start a line with !</source>
      <translation>每行一个，写法同 .gitignore。密钥和密码已默认隐藏；要显示某一项，请在行首加 !</translation>
    </message>
    <message>
      <source>Open &amp;config.toml</source>
      <translation>打开 config.toml(&amp;C)</translation>
    </message>
    <message>
      <source>Open pages and files</source>
      <translation>打开网页和文件</translation>
    </message>
    <message>
      <source>Open the page {url}</source>
      <translation>打开网页 {url}</translation>
    </message>
    <message>
      <source>Open {path}</source>
      <translation>打开 {path}</translation>
    </message>
    <message>
      <source>Opened the page {url}</source>
      <translation>已打开网页 {url}</translation>
    </message>
    <message>
      <source>Opened {path}</source>
      <translation>已打开 {path}</translation>
    </message>
    <message>
      <source>Optional. A PEM file.</source>
      <translation>可选。PEM 文件。</translation>
    </message>
    <message>
      <source>Optional. For a private certificate.</source>
      <translation>可选。用于私有证书。</translation>
    </message>
    <message>
      <source>Optional. Kept in the system's keyring.</source>
      <translation>可选。保存在系统密钥环中。</translation>
    </message>
    <message>
      <source>Optional. Where the command starts.</source>
      <translation>可选。命令启动时所在的文件夹。</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Other arguments</source>
      <translation>其他参数</translation>
    </message>
    <message>
      <source>Other arguments are one JSON object.</source>
      <translation>其他参数应写成一个 JSON 对象。</translation>
    </message>
    <message>
      <source>Outcome</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Outside the sandbox</source>
      <translation>在沙箱之外</translation>
    </message>
    <message>
      <source>Over</source>
      <translation>连接方式</translation>
    </message>
    <message>
      <source>Part</source>
      <translation>分段</translation>
    </message>
    <message>
      <source>Part of the text</source>
      <translation>文本分段</translation>
    </message>
    <message>
      <source>Paste this into the host's MCP settings, and restart it.</source>
      <translation>把以下内容粘贴到宿主的 MCP 设置中，然后重启它。</translation>
    </message>
    <message>
      <source>Path</source>
      <translation>路径</translation>
    </message>
    <message>
      <source>Paths</source>
      <translation>路径数</translation>
    </message>
    <message>
      <source>Patterns to hide</source>
      <translation>隐藏模式</translation>
    </message>
    <message>
      <source>Paused</source>
      <translation>已暂停</translation>
    </message>
    <message>
      <source>Paused until {time}</source>
      <translation>已暂停，{time} 恢复</translation>
    </message>
    <message>
      <source>Per&amp;missions</source>
      <translation>权限(&amp;M)</translation>
    </message>
    <message>
      <source>Plugins</source>
      <translation>插件</translation>
    </message>
    <message>
      <source>Press {keys}</source>
      <translation>按 {keys}</translation>
    </message>
    <message>
      <source>Problem</source>
      <translation>有问题</translation>
    </message>
    <message>
      <source>Question</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Ran “{command}”</source>
      <translation>已运行“{command}”</translation>
    </message>
    <message>
      <source>Re&amp;connect</source>
      <translation>重新连接(&amp;C)</translation>
    </message>
    <message>
      <source>Re&amp;view</source>
      <translation>查看(&amp;V)</translation>
    </message>
    <message>
      <source>Re&amp;view waiting requests ({count})</source>
      <translation>查看 {count} 个等待中的请求(&amp;V)</translation>
    </message>
    <message>
      <source>Read</source>
      <translation>读取</translation>
    </message>
    <message>
      <source>Read files</source>
      <translation>读取文件</translation>
    </message>
    <message>
      <source>Read files ({paths})</source>
      <translation>已读取文件（{paths}）</translation>
    </message>
    <message>
      <source>Read the clipboard</source>
      <translation>读取剪贴板</translation>
    </message>
    <message>
      <source>Read the instructions of {mount}</source>
      <translation>已读取 {mount} 的使用说明</translation>
    </message>
    <message>
      <source>Read {path}</source>
      <translation>已读取 {path}</translation>
    </message>
    <message>
      <source>Read {uri} of {mount}</source>
      <translation>已读取 {mount} 的 {uri}</translation>
    </message>
    <message>
      <source>Reading in {name}</source>
      <translation>{name} 的读取权限</translation>
    </message>
    <message>
      <source>Ready</source>
      <translation>就绪</translation>
    </message>
    <message>
      <source>Recent &amp;calls</source>
      <translation>最近的调用(&amp;C)</translation>
    </message>
    <message>
      <source>Redid: {change}</source>
      <translation>已重做：{change}</translation>
    </message>
    <message>
      <source>Redo: {change}</source>
      <translation>重做：{change}</translation>
    </message>
    <message>
      <source>Refused</source>
      <translation>被拒绝</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove the mount {name}?</source>
      <translation>移除挂载 {name}？</translation>
    </message>
    <message>
      <source>Remove the server {name}</source>
      <translation>移除服务器 {name}</translation>
    </message>
    <message>
      <source>Remove the server {name}?</source>
      <translation>移除服务器 {name}？</translation>
    </message>
    <message>
      <source>Remove with its secrets</source>
      <translation>连同机密一起移除</translation>
    </message>
    <message>
      <source>Request</source>
      <translation>请求</translation>
    </message>
    <message>
      <source>Requests held back: {count}.</source>
      <translation>已搁置 {count} 个请求。</translation>
    </message>
    <message>
      <source>Requests still waiting ({count}) are refused.</source>
      <translation>仍在等待的 {count} 个请求将被拒绝。</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Retry now</source>
      <translation>立即重试</translation>
    </message>
    <message>
      <source>Retry the server {name} now</source>
      <translation>立即重试服务器 {name}</translation>
    </message>
    <message>
      <source>Revoke</source>
      <translation>撤回</translation>
    </message>
    <message>
      <source>Revoke the token {name}</source>
      <translation>撤回令牌 {name}</translation>
    </message>
    <message>
      <source>Revoke the token {name}?</source>
      <translation>撤回令牌 {name}？</translation>
    </message>
    <message>
      <source>Revoke: {rule}</source>
      <translation>撤回：{rule}</translation>
    </message>
    <message>
      <source>Rule</source>
      <translation>规则</translation>
    </message>
    <message>
      <source>Rules</source>
      <translation>规则</translation>
    </message>
    <message>
      <source>Run commands</source>
      <translation>运行命令</translation>
    </message>
    <message>
      <source>Run commands that name “{command}”</source>
      <translation>运行包含“{command}”的命令</translation>
    </message>
    <message>
      <source>Run commands that start with “{command}”</source>
      <translation>运行以“{command}”开头的命令</translation>
    </message>
    <message>
      <source>Run with no sandbox</source>
      <translation>无沙箱运行</translation>
    </message>
    <message>
      <source>Run with the network</source>
      <translation>联网运行</translation>
    </message>
    <message>
      <source>Run “{command}”</source>
      <translation>运行“{command}”</translation>
    </message>
    <message>
      <source>Runn&amp;ing: {count}</source>
      <translation>运行中：{count}(&amp;I)</translation>
    </message>
    <message>
      <source>Running</source>
      <translation>运行中</translation>
    </message>
    <message>
      <source>Running commands</source>
      <translation>正在运行的命令</translation>
    </message>
    <message>
      <source>Runs by itself</source>
      <translation>会自动运行</translation>
    </message>
    <message>
      <source>Runs inside Deskgate, in the plugin {name}</source>
      <translation>在 Deskgate 内部的插件 {name} 中运行</translation>
    </message>
    <message>
      <source>S&amp;kip for now</source>
      <translation>暂时跳过(&amp;K)</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save and turn on</source>
      <translation>保存并开启</translation>
    </message>
    <message>
      <source>Scope</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Search all calls</source>
      <translation>搜索所有调用</translation>
    </message>
    <message>
      <source>Search for “{pattern}”</source>
      <translation>搜索“{pattern}”</translation>
    </message>
    <message>
      <source>Searched for “{pattern}”</source>
      <translation>已搜索“{pattern}”</translation>
    </message>
    <message>
      <source>Secr&amp;ets…</source>
      <translation>机密(&amp;E)…</translation>
    </message>
    <message>
      <source>Secret</source>
      <translation>机密</translation>
    </message>
    <message>
      <source>Secrets go to the system's keyring. ${NAME} takes a variable of your login.</source>
      <translation>机密会存入系统密钥环。${NAME} 表示你的登录环境中的变量。</translation>
    </message>
    <message>
      <source>Secrets of {name}</source>
      <translation>{name} 的机密</translation>
    </message>
    <message>
      <source>See system details</source>
      <translation>查看系统信息</translation>
    </message>
    <message>
      <source>Send input to job {job}</source>
      <translation>向任务 {job} 发送输入</translation>
    </message>
    <message>
      <source>Send input to “{command}”</source>
      <translation>向“{command}”发送输入</translation>
    </message>
    <message>
      <source>Send it in the header “Authorization: Bearer TOKEN”.</source>
      <translation>请在请求头“Authorization: Bearer TOKEN”中发送它。</translation>
    </message>
    <message>
      <source>Sent input to “{command}”</source>
      <translation>已向“{command}”发送输入</translation>
    </message>
    <message>
      <source>Server {name}</source>
      <translation>服务器 {name}</translation>
    </message>
    <message>
      <source>Servers in this file: {count}. Can be added: {new}.</source>
      <translation>此文件中有 {count} 个服务器，可添加 {new} 个。</translation>
    </message>
    <message>
      <source>Set up</source>
      <translation>已设置</translation>
    </message>
    <message>
      <source>Set up. Restart it to connect.</source>
      <translation>已设置。重启它即可连接。</translation>
    </message>
    <message>
      <source>Settings for an MCP host</source>
      <translation>MCP 宿主的设置</translation>
    </message>
    <message>
      <source>Show a notification</source>
      <translation>显示通知</translation>
    </message>
    <message>
      <source>Show notifications</source>
      <translation>显示通知</translation>
    </message>
    <message>
      <source>Show the ne&amp;west calls</source>
      <translation>显示最新的调用(&amp;W)</translation>
    </message>
    <message>
      <source>Showed a notification</source>
      <translation>已显示通知</translation>
    </message>
    <message>
      <source>Sign &amp;out</source>
      <translation>退出登录(&amp;O)</translation>
    </message>
    <message>
      <source>Sign in…</source>
      <translation>登录…</translation>
    </message>
    <message>
      <source>Skipped</source>
      <translation>已跳过</translation>
    </message>
    <message>
      <source>Start at &amp;login</source>
      <translation>登录时启动(&amp;L)</translation>
    </message>
    <message>
      <source>Start at l&amp;ogin</source>
      <translation>登录时启动(&amp;O)</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>State</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Step {number}</source>
      <translation>第 {number} 步</translation>
    </message>
    <message>
      <source>Step {number}, done</source>
      <translation>第 {number} 步，已完成</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop denying this?</source>
      <translation>不再拒绝此项吗？</translation>
    </message>
    <message>
      <source>Stop exposing {name}</source>
      <translation>停止开放 {name}</translation>
    </message>
    <message>
      <source>Stop exposing {name}?</source>
      <translation>停止开放 {name}？</translation>
    </message>
    <message>
      <source>Stop “{command}”</source>
      <translation>停止“{command}”</translation>
    </message>
    <message>
      <source>Stopped</source>
      <translation>已停止</translation>
    </message>
    <message>
      <source>Stopped here</source>
      <translation>在此停止</translation>
    </message>
    <message>
      <source>Stopped “{command}”</source>
      <translation>已停止“{command}”</translation>
    </message>
    <message>
      <source>Stopped. {why} {tally}</source>
      <translation>已停止。{why} {tally}</translation>
    </message>
    <message>
      <source>Stopping…</source>
      <translation>正在停止…</translation>
    </message>
    <message>
      <source>T&amp;urn off</source>
      <translation>关闭(&amp;U)</translation>
    </message>
    <message>
      <source>T&amp;urn on</source>
      <translation>开启(&amp;U)</translation>
    </message>
    <message>
      <source>TLS &amp;certificate</source>
      <translation>TLS 证书(&amp;C)</translation>
    </message>
    <message>
      <source>TLS &amp;key</source>
      <translation>TLS 私钥(&amp;K)</translation>
    </message>
    <message>
      <source>TLS certificate: {path}</source>
      <translation>TLS 证书：{path}</translation>
    </message>
    <message>
      <source>Take a screenshot</source>
      <translation>截屏</translation>
    </message>
    <message>
      <source>Take screenshots</source>
      <translation>截屏</translation>
    </message>
    <message>
      <source>Temporary grants</source>
      <translation>临时授权</translation>
    </message>
    <message>
      <source>The agent has stopped waiting. If you allow this, it runs when it comes back.</source>
      <translation>智能体已不再等待。如果允许，将在它回来时执行。</translation>
    </message>
    <message>
      <source>The command has a quote that is not closed.</source>
      <translation>命令中有未闭合的引号。</translation>
    </message>
    <message>
      <source>The command starts at once and runs as you, with no sandbox.</source>
      <translation>命令会立即启动，以你的身份运行，不受沙箱限制。</translation>
    </message>
    <message>
      <source>The commands that you import start at once and run as you, with no sandbox. The file is not changed: remove the servers from it yourself, with their secrets.</source>
      <translation>导入的命令会立即启动，以你的身份运行，不受沙箱限制。原文件不会改动：请自行从中删除这些服务器及其机密。</translation>
    </message>
    <message>
      <source>The end of {path}</source>
      <translation>{path} 的末尾</translation>
    </message>
    <message>
      <source>The file has changed since, and what this call wrote was not kept.</source>
      <translation>文件此后又有变化，这次调用写入的内容没有保留。</translation>
    </message>
    <message>
      <source>The first {shown} are shown. Import again for the rest.</source>
      <translation>这里显示前 {shown} 个，其余的请再次导入。</translation>
    </message>
    <message>
      <source>The folder holds more than is listed here, and the patterns apply to all of it.</source>
      <translation>文件夹中还有未列出的内容，这些模式对它们同样生效。</translation>
    </message>
    <message>
      <source>The hub opens one port, so that browser pages, editors and other computers can offer their capabilities to your agents, and agents can call Deskgate over HTTP.</source>
      <translation>中枢开放一个端口，让网页、编辑器和其他电脑向你的智能体提供功能，也让智能体通过 HTTP 调用 Deskgate。</translation>
    </message>
    <message>
      <source>The image cannot be shown.</source>
      <translation>无法显示图片。</translation>
    </message>
    <message>
      <source>The one door through which agents reach this computer.</source>
      <translation>智能体访问这台电脑的唯一入口。</translation>
    </message>
    <message>
      <source>The patterns in config.toml have changed meanwhile. Cancel and start again.</source>
      <translation>config.toml 中的模式已被修改。请取消后重新开始。</translation>
    </message>
    <message>
      <source>The site receives everything in this address.</source>
      <translation>该网站会收到此地址中的全部内容。</translation>
    </message>
    <message>
      <source>The token {name}</source>
      <translation>令牌 {name}</translation>
    </message>
    <message>
      <source>The undo data of this change is no longer kept.</source>
      <translation>这项更改的撤销数据已不再保留。</translation>
    </message>
    <message>
      <source>The web pages that may connect, one on each line.</source>
      <translation>允许连接的网页来源，每行一个。</translation>
    </message>
    <message>
      <source>There is more: {count:,} characters</source>
      <translation>还有更多内容：共 {count:,} 个字符</translation>
    </message>
    <message>
      <source>There is no text to compare. The change concerns:</source>
      <translation>没有可比较的文本。这项更改涉及：</translation>
    </message>
    <message>
      <source>There is nothing to undo.</source>
      <translation>没有可撤销的内容。</translation>
    </message>
    <message>
      <source>They see nothing else. They may read there, and must ask before each change.</source>
      <translation>它们看不到其他内容。它们可以读取，但每次修改前都必须询问你。</translation>
    </message>
    <message>
      <source>This cannot be undone.</source>
      <translation>此操作无法撤销。</translation>
    </message>
    <message>
      <source>This change is too large to compare.</source>
      <translation>这项更改太大，无法比较。</translation>
    </message>
    <message>
      <source>This desktop has no tray for Deskgate to stay in.</source>
      <translation>此桌面没有可供 Deskgate 驻留的托盘。</translation>
    </message>
    <message>
      <source>This file has no MCP servers.</source>
      <translation>此文件中没有 MCP 服务器。</translation>
    </message>
    <message>
      <source>This file is not text.</source>
      <translation>此文件不是文本。</translation>
    </message>
    <message>
      <source>This file runs by itself later, outside Deskgate's control.</source>
      <translation>此文件之后会自动运行，不受 Deskgate 控制。</translation>
    </message>
    <message>
      <source>This holds your whole home folder. Agents could read your documents, photos and mail without asking. A project's own folder is safer.</source>
      <translation>其中包含你的整个主文件夹。智能体无需询问就能读取你的文档、照片和邮件。只开放项目文件夹更安全。</translation>
    </message>
    <message>
      <source>This is a whole disk. Agents could read nearly everything on it without asking.</source>
      <translation>这是整个磁盘。智能体无需询问就能读取其中几乎所有内容。</translation>
    </message>
    <message>
      <source>This makes a real call, as the command line.</source>
      <translation>这会以命令行的身份发起一次真实调用。</translation>
    </message>
    <message>
      <source>This opens the server's own page in your browser.</source>
      <translation>将在浏览器中打开该服务器自己的页面。</translation>
    </message>
    <message>
      <source>This picture is what will be sent ({width} by {height} pixels of the screen).</source>
      <translation>将要发送的就是这张图片（屏幕上的 {width} × {height} 像素）。</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Time span of the chart</source>
      <translation>图表的时间范围</translation>
    </message>
    <message>
      <source>Token</source>
      <translation>令牌</translation>
    </message>
    <message>
      <source>Token {name}</source>
      <translation>令牌 {name}</translation>
    </message>
    <message>
      <source>Tokens</source>
      <translation>令牌</translation>
    </message>
    <message>
      <source>Too large</source>
      <translation>过大</translation>
    </message>
    <message>
      <source>Too large to undo</source>
      <translation>过大，无法撤销</translation>
    </message>
    <message>
      <source>Too old to undo</source>
      <translation>过旧，无法撤销</translation>
    </message>
    <message>
      <source>Took</source>
      <translation>耗时</translation>
    </message>
    <message>
      <source>Took a screenshot</source>
      <translation>已截屏</translation>
    </message>
    <message>
      <source>Trans&amp;port</source>
      <translation>传输方式(&amp;P)</translation>
    </message>
    <message>
      <source>Tried out an edit of {path}</source>
      <translation>已试编辑 {path}</translation>
    </message>
    <message>
      <source>Try &amp;again</source>
      <translation>重试(&amp;A)</translation>
    </message>
    <message>
      <source>Try &amp;it</source>
      <translation>试一试(&amp;I)</translation>
    </message>
    <message>
      <source>Try out an edit of {path}</source>
      <translation>试编辑 {path}</translation>
    </message>
    <message>
      <source>Unavailable</source>
      <translation>不可用</translation>
    </message>
    <message>
      <source>Undid: {change}</source>
      <translation>已撤销：{change}</translation>
    </message>
    <message>
      <source>Undo all &amp;since here…</source>
      <translation>撤销自此以来的全部更改(&amp;S)…</translation>
    </message>
    <message>
      <source>Undo does not cover what a command does.</source>
      <translation>命令所做的事无法撤销。</translation>
    </message>
    <message>
      <source>Undo everything that {who} changed since {time}?</source>
      <translation>要撤销 {who} 自 {time} 以来的全部更改吗？</translation>
    </message>
    <message>
      <source>Undo everything this caller changed since here</source>
      <translation>撤销此调用方自此以来的全部更改</translation>
    </message>
    <message>
      <source>Undo: {change}</source>
      <translation>撤销：{change}</translation>
    </message>
    <message>
      <source>Undone</source>
      <translation>已撤销</translation>
    </message>
    <message>
      <source>Undone: {done:,} of {count:,}.</source>
      <translation>已撤销 {done:,} 项，共 {count:,} 项。</translation>
    </message>
    <message>
      <source>Uses the network</source>
      <translation>使用网络</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Variables</source>
      <translation>环境变量</translation>
    </message>
    <message>
      <source>Wait for an earlier call</source>
      <translation>等待先前的调用</translation>
    </message>
    <message>
      <source>Waiting</source>
      <translation>等待中</translation>
    </message>
    <message>
      <source>Waiting for the browser…</source>
      <translation>正在等待浏览器…</translation>
    </message>
    <message>
      <source>Waiting…</source>
      <translation>等待中…</translation>
    </message>
    <message>
      <source>Web origins: {origins}</source>
      <translation>网页来源：{origins}</translation>
    </message>
    <message>
      <source>Welcome to Deskgate</source>
      <translation>欢迎使用 Deskgate</translation>
    </message>
    <message>
      <source>What</source>
      <translation>内容</translation>
    </message>
    <message>
      <source>What agents are offered</source>
      <translation>提供给智能体的功能</translation>
    </message>
    <message>
      <source>What agents may do</source>
      <translation>智能体可以做什么</translation>
    </message>
    <message>
      <source>What agents would see</source>
      <translation>智能体将看到的内容</translation>
    </message>
    <message>
      <source>What changed</source>
      <translation>更改内容</translation>
    </message>
    <message>
      <source>What it touches</source>
      <translation>涉及的对象</translation>
    </message>
    <message>
      <source>What to allow</source>
      <translation>允许的范围</translation>
    </message>
    <message>
      <source>What to allow, in full</source>
      <translation>允许范围的完整说明</translation>
    </message>
    <message>
      <source>What would be added</source>
      <translation>将添加的内容</translation>
    </message>
    <message>
      <source>Who will hold it, such as laptop</source>
      <translation>由谁持有，例如 laptop</translation>
    </message>
    <message>
      <source>Whoever holds it is cut off at once, and what you allowed it is forgotten.</source>
      <translation>持有者会立即断开，你给它的授权也会一并清除。</translation>
    </message>
    <message>
      <source>Whoever holds that token of the hub</source>
      <translation>持有该中枢令牌的任何人</translation>
    </message>
    <message>
      <source>Whom to allow</source>
      <translation>允许的调用方</translation>
    </message>
    <message>
      <source>With access to the network</source>
      <translation>可以访问网络</translation>
    </message>
    <message>
      <source>Work that the process has not saved may be lost.</source>
      <translation>该进程尚未保存的内容可能会丢失。</translation>
    </message>
    <message>
      <source>Write</source>
      <translation>写入</translation>
    </message>
    <message>
      <source>Write to the clipboard</source>
      <translation>写入剪贴板</translation>
    </message>
    <message>
      <source>Write {name} as JSON, such as {example}</source>
      <translation>请用 JSON 填写 {name}，例如 {example}</translation>
    </message>
    <message>
      <source>Write {path}</source>
      <translation>写入 {path}</translation>
    </message>
    <message>
      <source>Writing in {name}</source>
      <translation>{name} 的写入权限</translation>
    </message>
    <message>
      <source>Wrote {path}</source>
      <translation>已写入 {path}</translation>
    </message>
    <message>
      <source>You (window)</source>
      <translation>你（窗口）</translation>
    </message>
    <message>
      <source>You would allow {what}.</source>
      <translation>你将允许：{what}。</translation>
    </message>
    <message>
      <source>Your answer was not taken. {why}</source>
      <translation>你的答复未被接受。{why}</translation>
    </message>
    <message>
      <source>a new rule allows {rule}</source>
      <translation>新规则允许 {rule}</translation>
    </message>
    <message>
      <source>a rule no longer denies {rule}</source>
      <translation>不再有规则拒绝 {rule}</translation>
    </message>
    <message>
      <source>agents on {url} can call</source>
      <translation>{url} 上的智能体可以发起调用</translation>
    </message>
    <message>
      <source>all input for this job</source>
      <translation>此任务的所有输入</translation>
    </message>
    <message>
      <source>and {count} more</source>
      <translation>还有 {count} 项</translation>
    </message>
    <message>
      <source>any caller</source>
      <translation>任何调用方</translation>
    </message>
    <message>
      <source>any client of the hub</source>
      <translation>中枢的任何客户端</translation>
    </message>
    <message>
      <source>any mount</source>
      <translation>任何挂载</translation>
    </message>
    <message>
      <source>any plugin</source>
      <translation>任何插件</translation>
    </message>
    <message>
      <source>append to {path} ({size})</source>
      <translation>向 {path} 追加内容（{size}）</translation>
    </message>
    <message>
      <source>as it cannot be undone</source>
      <translation>因为无法撤销</translation>
    </message>
    <message>
      <source>as it is in no exposed folder</source>
      <translation>因为不在已开放的文件夹中</translation>
    </message>
    <message>
      <source>as it needs no permission</source>
      <translation>因为无需权限</translation>
    </message>
    <message>
      <source>as nobody answered</source>
      <translation>因为无人答复</translation>
    </message>
    <message>
      <source>as part of an earlier call</source>
      <translation>属于先前的调用</translation>
    </message>
    <message>
      <source>as the file runs by itself</source>
      <translation>因为该文件会自动运行</translation>
    </message>
    <message>
      <source>as the mount has been removed</source>
      <translation>因为该挂载已被移除</translation>
    </message>
    <message>
      <source>by a temporary grant</source>
      <translation>依据临时授权</translation>
    </message>
    <message>
      <source>by rule {number}</source>
      <translation>依据规则 {number}</translation>
    </message>
    <message>
      <source>by the setting {setting}</source>
      <translation>依据设置 {setting}</translation>
    </message>
    <message>
      <source>by you</source>
      <translation>由你决定</translation>
    </message>
    <message>
      <source>call {method} {path} on {client}</source>
      <translation>在 {client} 上调用 {method} {path}</translation>
    </message>
    <message>
      <source>call {tool} of {mount}</source>
      <translation>调用 {mount} 的 {tool}</translation>
    </message>
    <message>
      <source>changes</source>
      <translation>修改</translation>
    </message>
    <message>
      <source>changing and reading everything in {path}</source>
      <translation>修改和读取 {path} 中的所有内容</translation>
    </message>
    <message>
      <source>changing and reading {path}</source>
      <translation>修改和读取 {path}</translation>
    </message>
    <message>
      <source>changing everything in {path}</source>
      <translation>修改 {path} 中的所有内容</translation>
    </message>
    <message>
      <source>changing {path}</source>
      <translation>修改 {path}</translation>
    </message>
    <message>
      <source>clear the clipboard</source>
      <translation>清空剪贴板</translation>
    </message>
    <message>
      <source>commands that start with "{command}" in {folder}</source>
      <translation>在 {folder} 中运行以“{command}”开头的命令</translation>
    </message>
    <message>
      <source>commands that start with "{command}" in {folder}, with no sandbox</source>
      <translation>在 {folder} 中无沙箱运行以“{command}”开头的命令</translation>
    </message>
    <message>
      <source>commands that start with "{command}" in {folder}, with the network</source>
      <translation>在 {folder} 中联网运行以“{command}”开头的命令</translation>
    </message>
    <message>
      <source>copy {path} to {to}</source>
      <translation>将 {path} 复制到 {to}</translation>
    </message>
    <message>
      <source>create the directory {path}</source>
      <translation>创建目录 {path}</translation>
    </message>
    <message>
      <source>created {when}</source>
      <translation>创建时间：{when}</translation>
    </message>
    <message>
      <source>delete {path}</source>
      <translation>删除 {path}</translation>
    </message>
    <message>
      <source>edit {path}</source>
      <translation>编辑 {path}</translation>
    </message>
    <message>
      <source>end process {count} ({name})</source>
      <translation>结束进程 {count}（{name}）</translation>
    </message>
    <message>
      <source>ending any process</source>
      <translation>结束任何进程</translation>
    </message>
    <message>
      <source>find "{glob}" in {path}</source>
      <translation>在 {path} 中查找“{glob}”</translation>
    </message>
    <message>
      <source>force-quit process {count} ({name})</source>
      <translation>强制结束进程 {count}（{name}）</translation>
    </message>
    <message>
      <source>get the prompt {name} of {mount}</source>
      <translation>获取 {mount} 的提示词 {name}</translation>
    </message>
    <message>
      <source>in</source>
      <translation>位于</translation>
    </message>
    <message>
      <source>in {path}</source>
      <translation>位于 {path}</translation>
    </message>
    <message>
      <source>just now</source>
      <translation>刚刚</translation>
    </message>
    <message>
      <source>last used {when}</source>
      <translation>上次使用：{when}</translation>
    </message>
    <message>
      <source>list processes</source>
      <translation>列出进程</translation>
    </message>
    <message>
      <source>list processes {narrowing}</source>
      <translation>列出进程（{narrowing}）</translation>
    </message>
    <message>
      <source>list the exposed folders</source>
      <translation>列出已开放的文件夹</translation>
    </message>
    <message>
      <source>list the resources of {mount}</source>
      <translation>列出 {mount} 的资源</translation>
    </message>
    <message>
      <source>list {path}</source>
      <translation>列出 {path}</translation>
    </message>
    <message>
      <source>listing processes</source>
      <translation>列出进程</translation>
    </message>
    <message>
      <source>look at {path}</source>
      <translation>查看 {path}</translation>
    </message>
    <message>
      <source>move {path} to {to}</source>
      <translation>将 {path} 移动到 {to}</translation>
    </message>
    <message>
      <source>no folder exposed</source>
      <translation>未开放文件夹</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无</translation>
    </message>
    <message>
      <source>not used yet</source>
      <translation>尚未使用</translation>
    </message>
    <message>
      <source>notifications</source>
      <translation>显示通知</translation>
    </message>
    <message>
      <source>of {count}</source>
      <translation>/ {count}</translation>
    </message>
    <message>
      <source>only {who}</source>
      <translation>仅限 {who}</translation>
    </message>
    <message>
      <source>open a page on {site} in the browser</source>
      <translation>在浏览器中打开 {site} 的网页</translation>
    </message>
    <message>
      <source>open {path} in its usual program</source>
      <translation>用默认程序打开 {path}</translation>
    </message>
    <message>
      <source>opening any page or exposed document</source>
      <translation>打开任何网页或已开放的文档</translation>
    </message>
    <message>
      <source>overwrite {path} ({size})</source>
      <translation>覆盖 {path}（{size}）</translation>
    </message>
    <message>
      <source>pages from {origin} can reach the hub</source>
      <translation>来自 {origin} 的网页可以访问中枢</translation>
    </message>
    <message>
      <source>read the clipboard</source>
      <translation>读取剪贴板</translation>
    </message>
    <message>
      <source>read the clipboard ({format})</source>
      <translation>读取剪贴板（{format}）</translation>
    </message>
    <message>
      <source>read the instructions of {mount}</source>
      <translation>读取 {mount} 的使用说明</translation>
    </message>
    <message>
      <source>read {count} files</source>
      <translation>读取 {count} 个文件</translation>
    </message>
    <message>
      <source>read {path}</source>
      <translation>读取 {path}</translation>
    </message>
    <message>
      <source>read {uri} of {mount}</source>
      <translation>读取 {mount} 的 {uri}</translation>
    </message>
    <message>
      <source>reading and changing everything in {path}</source>
      <translation>读取和修改 {path} 中的所有内容</translation>
    </message>
    <message>
      <source>reading and changing {path}</source>
      <translation>读取和修改 {path}</translation>
    </message>
    <message>
      <source>reading everything in {path}</source>
      <translation>读取 {path} 中的所有内容</translation>
    </message>
    <message>
      <source>reading the clipboard</source>
      <translation>读取剪贴板</translation>
    </message>
    <message>
      <source>reading {path}</source>
      <translation>读取 {path}</translation>
    </message>
    <message>
      <source>reads</source>
      <translation>读取</translation>
    </message>
    <message>
      <source>replace the clipboard with the image {path}</source>
      <translation>把剪贴板替换为图片 {path}</translation>
    </message>
    <message>
      <source>replace the clipboard with {size} of text</source>
      <translation>把剪贴板替换为 {size} 的文本</translation>
    </message>
    <message>
      <source>run `{command}` in {path}</source>
      <translation>在 {path} 中运行 `{command}`</translation>
    </message>
    <message>
      <source>run `{command}` in {path}, with no sandbox</source>
      <translation>在 {path} 中无沙箱运行 `{command}`</translation>
    </message>
    <message>
      <source>run `{command}` in {path}, with the network</source>
      <translation>在 {path} 中联网运行 `{command}`</translation>
    </message>
    <message>
      <source>runs</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>screenshots, without showing them to you</source>
      <translation>截屏，且不再给你过目</translation>
    </message>
    <message>
      <source>search for "{pattern}" in {path}</source>
      <translation>在 {path} 中搜索“{pattern}”</translation>
    </message>
    <message>
      <source>see this computer's system, CPU, memory, disks and battery</source>
      <translation>查看这台电脑的系统、CPU、内存、磁盘和电池信息</translation>
    </message>
    <message>
      <source>seeing this computer's details</source>
      <translation>查看这台电脑的信息</translation>
    </message>
    <message>
      <source>send {size} of input to `{command}` in {path}</source>
      <translation>向 {path} 中的 `{command}` 发送 {size} 的输入</translation>
    </message>
    <message>
      <source>show a notification</source>
      <translation>显示通知</translation>
    </message>
    <message>
      <source>take a screenshot of part of the screen</source>
      <translation>截取部分屏幕</translation>
    </message>
    <message>
      <source>take a screenshot of the whole screen</source>
      <translation>截取整个屏幕</translation>
    </message>
    <message>
      <source>the hub listens on {address}</source>
      <translation>中枢监听 {address}</translation>
    </message>
    <message>
      <source>the hub's client {name}</source>
      <translation>中枢的客户端 {name}</translation>
    </message>
    <message>
      <source>the mount {name}</source>
      <translation>挂载 {name}</translation>
    </message>
    <message>
      <source>the plugin {name}</source>
      <translation>插件 {name}</translation>
    </message>
    <message>
      <source>the plugin {name} is enabled</source>
      <translation>插件 {name} 已启用</translation>
    </message>
    <message>
      <source>try out an edit of {path}</source>
      <translation>试编辑 {path}</translation>
    </message>
    <message>
      <source>until you quit</source>
      <translation>直到你退出</translation>
    </message>
    <message>
      <source>uses</source>
      <translation>使用</translation>
    </message>
    <message>
      <source>write {path} ({size})</source>
      <translation>写入 {path}（{size}）</translation>
    </message>
    <message>
      <source>writing to the clipboard</source>
      <translation>写入剪贴板</translation>
    </message>
    <message>
      <source>{agents}, {folders}</source>
      <translation>{agents}，{folders}</translation>
    </message>
    <message>
      <source>{count:.1f} min</source>
      <translation>{count:.1f} 分钟</translation>
    </message>
    <message>
      <source>{count:.1f} s</source>
      <translation>{count:.1f} 秒</translation>
    </message>
    <message>
      <source>{count} connections</source>
      <translation>{count} 个连接</translation>
    </message>
    <message>
      <source>{count} folders exposed</source>
      <translation>已开放 {count} 个文件夹</translation>
    </message>
    <message>
      <source>{count} h ago</source>
      <translation>{count} 小时前</translation>
    </message>
    <message>
      <source>{count} min ago</source>
      <translation>{count} 分钟前</translation>
    </message>
    <message>
      <source>{count} min left</source>
      <translation>还剩 {count} 分钟</translation>
    </message>
    <message>
      <source>{count} more. Filter to find them.</source>
      <translation>还有 {count} 条，可通过筛选查找。</translation>
    </message>
    <message>
      <source>{count} ms</source>
      <translation>{count} 毫秒</translation>
    </message>
    <message>
      <source>{count} patterns</source>
      <translation>{count} 个隐藏模式</translation>
    </message>
    <message>
      <source>{count} requests are waiting for you</source>
      <translation>有 {count} 个请求等你处理</translation>
    </message>
    <message>
      <source>{decision} {reason}</source>
      <translation>{decision}（{reason}）</translation>
    </message>
    <message>
      <source>{folder} no longer hides {pattern}</source>
      <translation>{folder} 不再隐藏 {pattern}</translation>
    </message>
    <message>
      <source>{key} has a new address</source>
      <translation>{key} 有了新地址</translation>
    </message>
    <message>
      <source>{key} runs a new command</source>
      <translation>{key} 会运行新的命令</translation>
    </message>
    <message>
      <source>{key} trusts more listeners</source>
      <translation>{key} 信任了更多监听方</translation>
    </message>
    <message>
      <source>{key} went from {old} to {new}</source>
      <translation>{key} 从 {old} 变为 {new}</translation>
    </message>
    <message>
      <source>{month} {day}, {time}</source>
      <translation>{month}{day}日 {time}</translation>
    </message>
    <message>
      <source>{name} is there twice.</source>
      <translation>{name} 出现了两次。</translation>
    </message>
    <message>
      <source>{name} needs you to sign in, on the Mounts page.</source>
      <translation>{name} 需要你登录，请前往“挂载”页。</translation>
    </message>
    <message>
      <source>{path} and what it holds</source>
      <translation>{path} 及其中的内容</translation>
    </message>
    <message>
      <source>{path} is exposed (read: {read}, write: {write})</source>
      <translation>{path} 已开放（读取：{read}，写入：{write}）</translation>
    </message>
    <message>
      <source>{path} now has the settings of {outer}</source>
      <translation>{path} 现在沿用 {outer} 的设置</translation>
    </message>
    <message>
      <source>{start} to {end}. Calls: {calls:,}. Refused or failed: {stopped:,}.</source>
      <translation>{start} 至 {end}。调用 {calls:,} 次，被拒绝或失败 {stopped:,} 次。</translation>
    </message>
    <message>
      <source>{tool} of {provider}, until its description changes</source>
      <translation>{provider} 的 {tool}，直到其描述改变</translation>
    </message>
    <message>
      <source>{visible:,} in sight, {hidden:,} out of sight.</source>
      <translation>可见 {visible:,} 项，不可见 {hidden:,} 项。</translation>
    </message>
    <message>
      <source>{what} at or under {path}</source>
      <translation>{what}：{path} 及其下的内容</translation>
    </message>
    <message>
      <source>{what} in {folder}</source>
      <translation>{what}（在 {folder} 中）</translation>
    </message>
    <message>
      <source>{what}, also with no sandbox</source>
      <translation>{what}，包括无沙箱运行</translation>
    </message>
    <message>
      <source>{what}, also with the network</source>
      <translation>{what}，包括联网运行</translation>
    </message>
    <message>
      <source>{what}, until its description changes ({fingerprint})</source>
      <translation>{what}，直到其描述改变（{fingerprint}）</translation>
    </message>
    <message>
      <source>{who} wants to {what}</source>
      <translation>{who} 想要{what}</translation>
    </message>
  </context>
</TS>

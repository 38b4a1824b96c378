<n:newsMessage xmlns:n="http://iptc.org/std/nar/2006-10-01/"><n:itemSet>
<n:packageItem guid="urn:newsml:wire.example:20240302:p" version="1">
<n:contentMeta><n:headline>Quake package</n:headline></n:contentMeta>
<n:groupSet><n:group><n:itemRef residref="urn:newsml:wire.example:20240302:a"/></n:group></n:groupSet></n:packageItem>
<n:newsItem guid="urn:newsml:wire.example:20240302:a" version="3" xml:lang="en">
<n:itemMeta><n:provider><n:name>Example Wire</n:name></n:provider><n:versionCreated>2024-03-02T08:15:00+08:00</n:versionCreated>
<n:embargoed>2024-03-03T00:00:00Z</n:embargoed><n:pubStatus qcode="stat:usable"/></n:itemMeta>
<n:contentMeta><n:urgency>2</n:urgency><n:headline role="hld:sub">Below</n:headline><n:headline>Quake hits Chongqing</n:headline>
<n:located><n:name>Chongqing</n:name><n:broader><n:name>China</n:name></n:broader></n:located>
<n:subject type="cpnat:person"><n:name>Li Wei</n:name></n:subject><n:subject qcode="medtop:03000000"/></n:contentMeta>
<n:contentSet><n:inlineXML><nitf><body><body.content><p>The ground
shook.</p><p>Nobody was hurt.</p></body.content></body></nitf></n:inlineXML></n:contentSet></n:newsItem>
</n:itemSet></n:newsMessage>

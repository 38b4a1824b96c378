<nitf><head><tobject><tobject.subject tobject.subject.refnum="15054000"/></tobject>
<docdata management-status="embargoed"><doc-id id-string="41"/><urgency ed-urg="4"/><evloc iso-cc="FRA" city="Lyon"/>
<date.issue norm="20240302T101500+0100"/><date.release norm="20240303T010000+0100"/><doc.copyright holder="Example Wire"/></docdata></head>
<body><body.head><hedline><hl1>Lyon win the cup</hl1></hedline></body.head><body.content>
<p>A late goal by <person>Ana Costa's</person> side settled a final that had been <br/>level for most of a wet and windy evening in the north of the <br/>country.</p>
</body.content></body></nitf>
